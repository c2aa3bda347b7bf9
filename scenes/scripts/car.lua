--!strict
-- Up and down drive or brake, left and right steer, and space is the handbrake. Until the first key, it drives itself.
local input = require("cairn.input")
local keys = require("keys")
local vehicle = require("cairn.vehicle")

type Car = { id: string, is_steered: boolean? }
local Car = {}

function Car.on_fixed_update(self: Car)
	local pedal: number, steering: number, handbrake = keys.forward(), keys.rightward(), input.is_down("space")
	self.is_steered = self.is_steered or pedal ~= 0 or steering ~= 0 or handbrake
	if self.is_steered then
		local brakes = pedal * (vehicle.get_speed(self.id) or 0) < -0.5
		vehicle.drive(self.id, if brakes then 0 else pedal, steering, if brakes then 1 else 0, if handbrake then 1 else 0)
	end
end

return Car
