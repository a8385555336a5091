package emit

// floatRemainder starts the stub of HelperFloatRem or HelperDoubleRem. It returns with the result when the quotient is
// small enough to be exact, and otherwise goes on to the helper. Like a helper, it keeps the registers.
func (g *stubGenerator) floatRemainder(t Type) {
	const frame = 32
	rest, divisor, quotient := vectorTemp(0), vectorTemp(1), vectorTemp(2)
	temps, x := [...]Reg{rest, divisor, quotient}, g.helperArg(0)
	leave := func() {
		for i, r := range temps {
			g.load(r, Mem(At(g.SP, 8*int32(i))))
		}
		g.LeaveFrame(frame)
	}
	exact := float64(1 << 52)
	if t == F32 {
		exact = 1 << 23
	}
	tooLarge, signed, done := g.NewLabel(), g.NewLabel(), g.NewLabel()
	g.EnterFrame(frame)
	for i, r := range temps {
		g.store(r, Mem(At(g.SP, 8*int32(i))))
	}
	for i, r := range temps[:2] {
		g.Move(t, R(r), g.helperArg(i))
		g.Unary(Abs, t, r, r)
	}
	g.Branch(If(t, R(rest), Less, R(divisor)), signed)
	g.Binary(Div, t, quotient, rest, R(divisor))
	g.Branch(If(t, R(quotient), Less, FloatImm(t, exact)).Not(), tooLarge) // or NaN
	g.Unary(Floor, t, quotient, quotient)
	g.Unary(Neg, t, quotient, quotient)
	// The difference is a multiple of the divisor's last place and no larger than the divisor, so it is not rounded.
	g.FusedMulAdd(t, rest, quotient, divisor, rest)
	g.Branch(If(t, R(rest), GreaterEqual, Imm(0)), signed)
	g.Binary(Add, t, rest, rest, R(divisor)) // the division had rounded up to a whole number
	g.Bind(signed)
	g.Branch(If(t.Bits(), x, GreaterEqual, Imm(0)), done)
	g.Unary(Neg, t, rest, rest)
	g.Bind(done)
	g.Move(t, g.HelperResult(), R(rest))
	leave()
	g.Return()
	g.Bind(tooLarge)
	leave()
}
