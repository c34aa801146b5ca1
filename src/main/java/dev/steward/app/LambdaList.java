package dev.steward.app;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandleInfo;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * The lines of a Java class list that put a class's lambdas into the class archive. Java lists only the lambdas that have run, and the
 * training has no server. The others would be generated anew by each command that uses them.
 */
final class LambdaList extends MethodVisitor {
    private final String owner;
    private final List<String> lines = new ArrayList<>();

    private LambdaList(String owner) {
        super(Opcodes.ASM9);
        this.owner = owner;
    }

    static List<String> of(InputStream classFile) throws IOException {
        var reader = new ClassReader(classFile);
        var list = new LambdaList(reader.getClassName());
        var methods = new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return list;
            }
        };
        reader.accept(methods, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        return list.lines;
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String captured, Handle factory, Object... arguments) {
        if (factory.getName().equals("metafactory") && arguments[1] instanceof Handle body) {
            lines.add(String.join(
                    " ",
                    "@lambda-proxy",
                    owner,
                    name,
                    captured,
                    arguments[0].toString(),
                    "REF_" + MethodHandleInfo.referenceKindToString(body.getTag()),
                    body.getOwner(),
                    body.getName(),
                    body.getDesc(),
                    arguments[2].toString()));
        }
    }
}
