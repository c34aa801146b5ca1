package dev.steward.archive.clickhouse;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a flipped bit in a name of the index. A wrong name shows by itself only where the file is stored under it, and not where the
 * file is empty, equals another file or lies in a base.
 */
final class IndexNames {
    private IndexNames() {}

    /** A server sorts its index. Returns the file that alone is out of that order, unless it is stored under its name. */
    static Optional<IndexedFile> misplacedAmong(List<IndexedFile> files) {
        int[] steps = IntStream.range(1, files.size())
                .filter(at -> !inOrder(files, at - 1, at))
                .limit(3)
                .toArray();
        return IntStream.of(steps)
                .flatMap(at -> IntStream.of(at - 1, at))
                .filter(at -> inOrder(files, at - 1, at + 1)
                        && IntStream.of(steps).allMatch(step -> step == at || step == at + 1))
                .mapToObj(files::get)
                .filter(file -> file.storedSize() == 0 || !file.storedName().equals(file.name()))
                .findFirst();
    }

    /** All names that differ from this one in one bit. */
    static Stream<String> oneBitFrom(String name) {
        return IntStream.range(0, name.length() * 7).mapToObj(bit -> {
            char[] letters = name.toCharArray();
            letters[bit / 7] ^= (char) (1 << (bit % 7));
            return new String(letters);
        });
    }

    private static boolean inOrder(List<IndexedFile> files, int first, int second) {
        return first < 0
                || second >= files.size()
                || files.get(first).name().compareTo(files.get(second).name()) < 0;
    }
}
