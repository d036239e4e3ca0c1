// flags: -Xbatch -Xmx64m -Xmn1m -XX:PretenureSizeThreshold=32
// tenure-only
package tiers;

import static support.Check.equal;

import support.Check;

/** Compiled code marks no cards as it initialises an object, though under this threshold the object is born old. */
public class BornOldTest {
    public static void main(String[] args) {
        Check.run(BornOldTest.class, args);
    }

    record Small(int number) {}

    record Large(Small small, long a, long b, long c) {}

    static Large inField(int i) {
        Small small = new Small(i);
        return new Large(small, 1, 2, 3);
    }

    static Small[] inElement(int i) {
        Small small = new Small(i);
        return new Small[] {null, null, null, small};
    }

    static void testYoungObjectsSurviveInOldOnes() {
        Large[] objects = new Large[1000];
        Small[][] arrays = new Small[1000][];
        for (int round = 0; round < 200; round++) {
            for (int i = 0; i < objects.length; i++) {
                if (round > 0) {
                    equal(round - 1 + i, objects[i].small().number());
                    equal(round - 1 - i, arrays[i][3].number());
                }
                objects[i] = inField(round + i);
                arrays[i] = inElement(round - i);
            }
        }
    }
}
