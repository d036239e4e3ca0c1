package support;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/**
 * Turns text into a method's code. Statements end at a line's end or at "; ". ASM picks short and wide forms.
 *
 * <pre>
 * loop: iinc 0 -1; iload 0; ifne loop       ldc 7; ldc 7L; ldc 'word; ldc $0      newarray int
 * getfield p/A.count I                      invokevirtual p/A.get()I              multianewarray [[I 2
 * invokestatic p/I.get()I interface         invokedynamic name()I $0 $1           (bootstrap, arguments)
 * tableswitch low default label...          lookupswitch default key label...
 * catch from to handler [class]             (before its labels)                   maxs stack locals
 * </pre>
 */
final class Assembler {
    private static final Map<String, Integer> CONSTANTS = new ConcurrentHashMap<>();

    private final MethodVisitor code;
    private final Object[] operands;
    private final Map<String, Label> labels = new HashMap<>();
    private int maxStack;
    private int maxLocals;

    Assembler(MethodVisitor code, Object[] operands) {
        this.code = code;
        this.operands = operands;
    }

    static int constant(String name) {
        return CONSTANTS.computeIfAbsent(name, Assembler::lookUp);
    }

    private static int lookUp(String name) {
        try {
            return Opcodes.class.getField(name.toUpperCase(Locale.ROOT)).getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("unknown word " + name, e);
        }
    }

    void assemble(String text) {
        // The largest methods repeat a few statements, and splitting each anew would take most of their test's time.
        Map<String, String[]> wordsOf = new HashMap<>();
        for (String statement : text.replace("; interface", " interface").replace("; ", "\n").replace(": ", ":\n")
                .split("\n")) {
            if (!statement.isBlank()) {
                statement(wordsOf.computeIfAbsent(statement, line -> line.strip().split(" ")));
            }
        }
        code.visitMaxs(maxStack, maxLocals);
    }

    private void statement(String[] words) {
        if (words[0].endsWith(":")) {
            code.visitLabel(label(words[0].substring(0, words[0].length() - 1)));
        } else if (words[0].equals("catch")) {
            code.visitTryCatchBlock(label(words[1]), label(words[2]), label(words[3]),
                    words.length > 4 ? words[4] : null);
        } else if (words[0].equals("maxs")) {
            maxStack = Integer.parseInt(words[1]);
            maxLocals = Integer.parseInt(words[2]);
        } else {
            instruction(constant(words[0]), words);
        }
    }

    private void instruction(int opcode, String[] words) {
        switch (opcode) {
            case BIPUSH, SIPUSH -> code.visitIntInsn(opcode, Integer.parseInt(words[1]));
            case NEWARRAY -> code.visitIntInsn(opcode, constant("T_" + words[1]));
            case LDC -> code.visitLdcInsn(value(words[1]));
            case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD, ISTORE, LSTORE, FSTORE, DSTORE, ASTORE, RET ->
                    code.visitVarInsn(opcode, Integer.parseInt(words[1]));
            case IINC -> code.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
            case NEW, ANEWARRAY, CHECKCAST, INSTANCEOF -> code.visitTypeInsn(opcode, words[1]);
            case MULTIANEWARRAY -> code.visitMultiANewArrayInsn(words[1], Integer.parseInt(words[2]));
            case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> {
                String[] field = words[1].split("\\.");
                code.visitFieldInsn(opcode, field[0], field[1], descriptor(words[2]));
            }
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE -> {
                String[] method = words[1].split("\\.");
                code.visitMethodInsn(opcode, method[0], name(method[1]), descriptor(method[1]),
                        opcode == INVOKEINTERFACE || words.length > 2);
            }
            case INVOKEDYNAMIC -> code.visitInvokeDynamicInsn(name(words[1]), descriptor(words[1]),
                    (Handle) value(words[2]), Arrays.stream(words, 3, words.length).map(this::value).toArray());
            case TABLESWITCH -> {
                int low = Integer.parseInt(words[1]);
                Label[] targets = Arrays.stream(words, 3, words.length).map(this::label).toArray(Label[]::new);
                code.visitTableSwitchInsn(low, low + targets.length - 1, label(words[2]), targets);
            }
            case LOOKUPSWITCH -> lookupSwitch(words);
            default -> {
                if (words.length > 1) {
                    code.visitJumpInsn(opcode, label(words[1]));
                } else {
                    code.visitInsn(opcode);
                }
            }
        }
    }

    private void lookupSwitch(String[] words) {
        int[] keys = new int[words.length / 2 - 1];
        Label[] targets = new Label[keys.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = Integer.parseInt(words[2 + 2 * i]);
            targets[i] = label(words[3 + 2 * i]);
        }
        code.visitLookupSwitchInsn(label(words[1]), keys, targets);
    }

    private static String name(String signature) {
        return signature.substring(0, signature.indexOf('('));
    }

    /** Gives back the semicolon that the separator "; " took from a final reference type. */
    private static String descriptor(String word) {
        boolean isCutShort = word.indexOf('L', word.indexOf(')')) >= 0 && !word.endsWith(";");
        return word.substring(Math.max(word.indexOf('('), 0)) + (isCutShort ? ";" : "");
    }

    private Object value(String word) {
        if (word.startsWith("$")) {
            return operands[Integer.parseInt(word.substring(1))];
        }
        if (word.startsWith("'")) {
            return word.substring(1);
        }
        if (word.endsWith("L")) {
            return Long.valueOf(word.substring(0, word.length() - 1));
        }
        return Integer.valueOf(word);
    }

    private Label label(String name) {
        return labels.computeIfAbsent(name, unused -> new Label());
    }
}
