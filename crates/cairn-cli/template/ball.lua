--!strict
-- Left and right push the ball, and space makes it jump.
local body = require("cairn.body2d")
local events = require("cairn.events")
local input = require("cairn.input")

-- `force` and `jump` are the properties in scene.json.
type Ball = { id: string, force: number, jump: number }
local Ball = {}

function Ball.on_start(self: Ball)
	events.subscribe("physics_trigger_enter", function(contact: ContactEvent2D)
		print(`{self.id} reached {contact.other_entity_id}`)
	end, self.id)
end

function Ball.on_fixed_update(self: Ball)
	if input.is_down("right") then
		body.apply_force(self.id, self.force, 0)
	elseif input.is_down("left") then
		body.apply_force(self.id, -self.force, 0)
	end
	if input.was_pressed("space") and body.ground_by_contacts(self.id) then
		body.apply_impulse(self.id, 0, self.jump)
	end
end

return Ball
