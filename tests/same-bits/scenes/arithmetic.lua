--!strict
-- All that a C++ compiler might fuse, or a platform's maths library round its own way.
local body = require("cairn.body2d")

type Clerk = { id: string }
local Clerk = {}

function Clerk.on_fixed_update(self: Clerk)
	local a: number, b: number, c: number = 200 * math.random() - 100, 3 * math.random() + 0.1, math.random()
	local u: vector, v: vector = vector.create(a, b, c), vector.create(c, -a, 0.7 * b)
	local rest: number = a
	rest %= b
	print(a % b, a % 0.37, 97.3 % b, 97.3 % 0.37, rest, a // b, b ^ c, b ^ 3, a * b + c, math.fmod(a, b))
	print(math.sin(a), math.cos(a), math.tan(a), math.asin(c), math.acos(c), math.atan(a), math.atan2(a, b))
	print(math.sinh(b), math.cosh(b), math.tanh(b), math.exp(b), math.log(b), math.log(b, 7), math.log10(b))
	print(math.lerp(a, b, c), math.map(c, 0.1, b, a, 3), math.rad(a), math.deg(a), math.round(a), math.modf(a))
	print(math.random(1000), math.random(-7, 1e9), math.sqrt(b), math.ldexp(a, 3), math.frexp(a))
	print(u * b + v, u / v, u // b, vector.dot(u, v), vector.cross(u, v), vector.lerp(u, v, c))
	print(vector.magnitude(u), vector.normalize(u), vector.angle(u, v), vector.min(u, v))
	print(bit32.band(a * 1e6, 0xffffff), bit32.bxor(a, b), string.format("%d %x %.9f", a, a, a), tonumber(`{a}e-7`))
	print(math.min(0, -0), math.max(-0, 0), math.clamp(a, -b, b), math.sign(a))
	body.apply_force(self.id, a % b, math.sin(a))
end

return Clerk
