package classfile;

import jdk.internal.org.objectweb.asm.Attribute;
import jdk.internal.org.objectweb.asm.ByteVector;
import jdk.internal.org.objectweb.asm.ClassWriter;

/**
 * An attribute written out word by word: hexadecimal bytes; {@code 'text}, {@code #p/A} and {@code =7} for the pool
 * index of a Utf8, a Class and an Integer; and braces around bytes that follow their four-byte length.
 */
final class RawAttribute extends Attribute {
    private final String[] words;
    private int next;

    RawAttribute(String name, String contents) {
        super(name);
        words = contents.isEmpty() ? new String[0] : contents.split(" ");
    }

    @Override
    protected ByteVector write(ClassWriter pool, byte[] code, int codeLength, int maxStack, int maxLocals) {
        next = 0;
        ByteVector bytes = new ByteVector();
        String hex = hex(pool);
        for (int i = 0; i < hex.length(); i += 2) {
            bytes.putByte(Integer.parseInt(hex, i, i + 2, 16));
        }
        return bytes;
    }

    private String hex(ClassWriter pool) {
        StringBuilder hex = new StringBuilder();
        while (next < words.length) {
            String word = words[next++];
            switch (word.charAt(0)) {
                case '\'' -> hex.append(digits(pool.newUTF8(word.substring(1)), 4));
                case '#' -> hex.append(digits(pool.newClass(word.substring(1)), 4));
                case '=' -> hex.append(digits(pool.newConst(Integer.valueOf(word.substring(1))), 4));
                case '{' -> {
                    String inner = hex(pool);
                    hex.append(digits(inner.length() / 2, 8)).append(inner);
                }
                case '}' -> {
                    return hex.toString();
                }
                default -> hex.append(word);
            }
        }
        return hex.toString();
    }

    private static String digits(int value, int count) {
        String digits = Integer.toHexString(value);
        return "0".repeat(count - digits.length()).concat(digits);
    }
}
