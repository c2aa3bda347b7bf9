--!strict
-- Keeps the score. The game is won when no coin is left.
local events = require("cairn.events")
local time = require("cairn.time")

type Game = { total: number, collected: number }
local Game = { total = 0, collected = 0 }

function Game.on_create(self: Game)
	events.subscribe("coin_placed", function()
		self.total += 1
	end)
	events.subscribe("coin_collected", function()
		self.collected += 1
		print(`Coin {self.collected} of {self.total}`)
		if self.collected == self.total then
			print(string.format("You won in %.1f seconds", time.elapsed()))
			events.emit("game_won")
		end
	end)
end

return Game
