--!strict
-- Strikes the first thing that it meets, and is gone.
local entity = require("cairn.entity")
local events = require("cairn.events")
local script = require("cairn.script")

type Stone = { id: string, seconds_left: number }
local Stone = { seconds_left = 3 }

function Stone.on_start(self: Stone)
	events.subscribe("physics_collision_enter", function(contact: ContactEvent2D)
		script.call(contact.other_entity_id, "strike")
		entity.remove(self.id)
	end, self.id)
end

function Stone.on_fixed_update(self: Stone, dt: number)
	self.seconds_left -= dt
	if self.seconds_left < 0 then
		entity.remove(self.id)
	end
end

return Stone
