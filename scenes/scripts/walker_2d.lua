--!strict
-- Left and right walk, space jumps, and down drops through a platform. Until the first key, it keeps its routine.
local character = require("cairn.character2d")
local entity = require("cairn.entity")
local input = require("cairn.input")
local keys = require("keys")

type Walker = { id: string, speed: number, jump_speed: number, is_steered: boolean? }
local Walker = {}

function Walker.on_fixed_update(self: Walker)
	local way: number, jumps = keys.rightward(), input.was_pressed("space")
	if not self.is_steered and (way ~= 0 or jumps) then
		self.is_steered = true
		entity.set_field(self.id, "CharacterController2D", "velocity", nil)
		entity.set_field(self.id, "CharacterController2D", "jump_speed", nil)
	end
	character.walk(self.id, way * self.speed, 0)
	if jumps then
		character.jump(self.id, self.jump_speed)
	elseif keys.forward() < 0 then
		character.drop_through(self.id)
	end
end

return Walker
