import java.lang.classfile.Attribute;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.PoolEntry;
import java.nio.ByteBuffer;
import java.util.List;

/** An attribute that declares a wrong length is named in the error, though the rest of the file no longer lines up. */
public class AttributeLengths {
    static class Loader extends ClassLoader {
        String verdict(byte[] bytes) {
            try {
                defineClass("AttributeLengths$1Subject", bytes, 0, bytes.length);
                return "accepted";
            } catch (ClassFormatError e) {
                return e.getMessage();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        class Subject<T> {
            static final int CONSTANT = 1;
            /** @deprecated */
            @SuppressWarnings("dep-ann") List<T> field;

            List<T> method() throws Exception {
                return field;
            }
        }
        byte[] bytes = Subject.class.getResourceAsStream("AttributeLengths$1Subject.class").readAllBytes();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        ClassModel model = ClassFile.of().parse(bytes);
        skipToFields(in, model);
        for (List<? extends AttributedElement> members : List.of(model.fields(), model.methods())) {
            in.getShort();
            for (AttributedElement member : members) {
                in.position(in.position() + 6);
                damageEach(in, member);
            }
        }
        damageEach(in, model);
    }

    static void skipToFields(ByteBuffer in, ClassModel model) {
        in.position(10);
        for (PoolEntry entry : model.constantPool()) {
            int size = switch (in.get()) {
                case PoolEntry.TAG_UTF8 -> in.getShort();
                case PoolEntry.TAG_CLASS -> 2;
                default -> 4;
            };
            in.position(in.position() + size);
        }
        in.position(in.position() + 8);
    }

    /** Lengthens each attribute of a table in turn: a little, then past the end of the file. */
    static void damageEach(ByteBuffer in, AttributedElement owner) {
        in.getShort();
        for (Attribute<?> attribute : owner.attributes()) {
            int at = in.position() + 2;
            int length = in.getInt(at);
            in.position(at + 4 + length);
            for (int excess : new int[] {2, 5000}) {
                byte[] damaged = ByteBuffer.wrap(in.array().clone()).putInt(at, length + excess).array();
                System.out.println(attribute.attributeName() + ": " + new Loader().verdict(damaged));
            }
        }
    }
}
