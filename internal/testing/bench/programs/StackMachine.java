// kind: objects
// Interprets bytecode with a switch in a loop, and keeps its stack and program counter in fields.
public class StackMachine extends Harness {
    static final byte PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, SUB = 4, MUL = 5, AND = 6, SHIFT = 7, LESS = 8, EQUAL = 9,
            JUMP = 10, UNLESS = 11, CALL = 12, RETURN = 13, DUP = 14, XOR = 15, HALT = 16;

    // Counts down from local 0, and adds up the Collatz steps of each number.
    final byte[] code = {
        /* 0 */ PUSH, 0, LOAD, 0, LESS, UNLESS, 27, LOAD, 0, CALL, 30, LOAD, 1, ADD, STORE, 1,
        /* 16 */ LOAD, 0, PUSH, 1, SUB, STORE, 0, JUMP, 0, HALT, HALT, /* 27 */ LOAD, 1, HALT,
        /* 30 */ STORE, 2, PUSH, 0, /* 34 */ LOAD, 2, PUSH, 1, EQUAL, UNLESS, 42, RETURN,
        /* 42 */ PUSH, 1, ADD, LOAD, 2, DUP, PUSH, 1, AND, PUSH, 1, XOR, UNLESS, 63, PUSH, 1, SHIFT, STORE, 2, JUMP, 34,
        /* 63 */ PUSH, 3, MUL, PUSH, 1, ADD, STORE, 2, JUMP, 34,
    };
    final long[] stack = new long[32], locals = new long[4];
    final int[] returns = new int[8];
    int top, pc, depth;

    void push(long value) { stack[top++] = value; }

    long pop() { return stack[--top]; }

    int operand() { return code[pc++] & 0xff; }

    @Override long iteration() {
        top = pc = depth = 0;
        locals[0] = 4000 + (seed & 1);
        locals[1] = 0;
        while (true) {
            switch (code[pc++]) {
                case PUSH -> push(operand());
                case LOAD -> push(locals[operand()]);
                case STORE -> locals[operand()] = pop();
                case ADD -> push(pop() + pop());
                case SUB -> push(-pop() + pop());
                case MUL -> push(pop() * pop());
                case AND -> push(pop() & pop());
                case XOR -> push(pop() ^ pop());
                case SHIFT -> {
                    long count = pop();
                    push(pop() >> count);
                }
                case LESS -> push(pop() > pop() ? 1 : 0);
                case EQUAL -> push(pop() == pop() ? 1 : 0);
                case DUP -> push(stack[top - 1]);
                case JUMP -> pc = operand();
                case UNLESS -> {
                    int target = operand();
                    if (pop() == 0) pc = target;
                }
                case CALL -> {
                    returns[depth++] = pc + 1;
                    pc = operand();
                }
                case RETURN -> pc = returns[--depth];
                case HALT -> { return pop(); }
                default -> throw new IllegalStateException("bad instruction at " + pc);
            }
        }
    }

    public static void main(String[] args) throws Exception { new StackMachine().run(args); }
}
