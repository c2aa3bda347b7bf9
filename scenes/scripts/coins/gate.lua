--!strict
-- Stands until it has been struck `strength` times.
local entity = require("cairn.entity")

type Gate = { id: string, strength: number }
local Gate = {}

function Gate.strike(self: Gate)
	self.strength -= 1
	if self.strength == 0 then
		print("The gate is down")
		entity.remove(self.id)
	end
end

return Gate
