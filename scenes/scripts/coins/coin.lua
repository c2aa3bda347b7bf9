--!strict
-- A sensor that the hero collects.
local entity = require("cairn.entity")
local events = require("cairn.events")

type Coin = { id: string }
local Coin = {}

function Coin.on_start(self: Coin)
	events.emit("coin_placed")
	events.subscribe("physics_trigger_enter", function(contact: ContactEvent2D)
		if contact.other_entity_id == "hero" then
			events.emit("coin_collected")
			entity.remove(self.id)
		end
	end, self.id)
end

return Coin
