package support;

/** An order-sensitive 64-bit digest of a workload's results. It is cheap, so that the workload dominates. */
public final class Checksum {
    private long value = 1;

    public Checksum add(long number) {
        value = Long.rotateLeft(value ^ number, 23) * 0x9E3779B97F4A7C15L + 1;
        return this;
    }

    public Checksum add(String text) {
        return add(text.hashCode());
    }

    public Checksum add(byte[] bytes) {
        java.util.zip.CRC32 crc = new java.util.zip.CRC32();
        crc.update(bytes);
        return add(crc.getValue());
    }

    public long value() {
        return value;
    }
}
