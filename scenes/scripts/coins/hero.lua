--!strict
-- Left and right walk, space jumps and F throws a stone. After a fall, it is put back on the last firm ground.
local body = require("cairn.body2d")
local character = require("cairn.character2d")
local entity = require("cairn.entity")
local events = require("cairn.events")
local input = require("cairn.input")
local keys = require("keys")
local query = require("cairn.query2d")

type Hero = { id: string, facing: number, safe_x: number, safe_y: number, has_won: boolean }
local Hero = { facing = 1, safe_x = 0, safe_y = 1, has_won = false }

local function throw(x: number, y: number, facing: number)
	entity.spawn({
		components = {
			Transform = { position = { x + 0.6 * facing, y + 0.4 } },
			Rigidbody2D = { velocity = { 14 * facing, 2 } },
			Collider2D = { shape = "circle", radius = 0.12 },
			LuaScript = { module = "scripts/coins/stone.lua" },
		},
	})
end

function Hero.on_start(self: Hero)
	events.subscribe("game_won", function()
		self.has_won = true
	end)
end

function Hero.on_fixed_update(self: Hero)
	local x, y = body.get_position(self.id)
	if self.has_won or not x or not y then
		return
	end
	if query.cast_ray(x, y, 0, -1, 1, { layers = "ground" }) then
		self.safe_x, self.safe_y = x, y
	elseif y < -6 then
		print("You fell")
		body.set_position(self.id, self.safe_x, self.safe_y)
		body.set_velocity(self.id, 0, 0)
	end

	local way: number = keys.rightward()
	self.facing = if way == 0 then self.facing else way
	character.walk(self.id, 4 * way, 0)
	if input.was_pressed("space") then
		character.jump(self.id, 8)
	end
	if input.was_pressed("f") then
		throw(x, y, self.facing)
	end
end

return Hero
