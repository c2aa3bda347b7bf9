--!strict
-- The arrow keys walk and space jumps. Until the first key, it keeps its routine.
local character = require("cairn.character3d")
local entity = require("cairn.entity")
local input = require("cairn.input")
local keys = require("keys")

type Walker = { id: string, speed: number, jump_speed: number, is_steered: boolean? }
local Walker = {}

function Walker.on_fixed_update(self: Walker)
	local right: number, forward: number = keys.rightward(), keys.forward()
	local length, jumps = math.sqrt(right * right + forward * forward), input.was_pressed("space")
	if not self.is_steered and (length > 0 or jumps) then
		self.is_steered = true
		entity.set_field(self.id, "CharacterController3D", "velocity", nil)
	end
	if length > 0 then
		character.walk(self.id, right / length * self.speed, 0, -forward / length * self.speed)
	end
	if jumps then
		character.jump(self.id, self.jump_speed)
	end
end

return Walker
