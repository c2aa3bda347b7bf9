--!strict
-- Up and down run the propeller, and left and right turn it. The bow points along +X.
local body = require("cairn.body3d")
local keys = require("keys")
local transform = require("cairn.transform")
local water = require("cairn.water3d")

type Boat = { id: string, thrust: number }
local Boat = {}

function Boat.on_fixed_update(self: Boat)
	local throttle: number, rudder: number = keys.forward(), keys.rightward()
	if throttle == 0 or (water.submerged_fraction(self.id) or 0) == 0 then
		return
	end
	local thrust = throttle * self.thrust
	local x, y, z = transform.vector_to_world(self.id, thrust, 0, -0.3 * rudder * thrust)
	local stern_x, stern_y, stern_z = transform.point_to_world(self.id, -2.5, -0.45, 0)
	if x and y and z and stern_x and stern_y and stern_z then
		body.apply_force_at(self.id, x, y, z, stern_x, stern_y, stern_z)
	end
end

return Boat
