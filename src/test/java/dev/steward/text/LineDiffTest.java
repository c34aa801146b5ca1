package dev.steward.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LineDiffTest {
    @Test
    void showsAChangeWithItsNeighboursAndTheBlockAroundIt() {
        String before = "{\n  a\n  b\n  c\n  d\n  e\n  f\n}";

        assertThat(LineDiff.between(before, before)).isEmpty();
        assertThat(LineDiff.between(before, before.replace("f", "g")))
                .isEqualTo("  {\n… 2 unchanged lines\n    c\n    d\n    e\n-   f\n+   g\n  }");
    }

    @Test
    void findsAFewChangesThatAreFarApartInALongText() {
        List<String> before = numbered(100_000);
        var after = new ArrayList<>(before);
        after.remove(99_000);
        after.set(50_000, "changed");
        after.addAll(10, List.of("new 1", "new 2"));

        assertThat(changes(before, after))
                .containsExactly("+ new 1", "+ new 2", "- line 50000", "+ changed", "- line 99000");
    }

    @Test
    void listsEachOfVeryManyChangedValues() {
        List<String> before = numbered(100_000);
        List<String> after = before.stream()
                .map(line -> line.endsWith("7") ? line + "!" : line)
                .toList();

        assertThat(changes(before, after)).hasSize(20_000).startsWith("- line 7", "+ line 7!", "- line 17");
    }

    @Test
    void aLongBlockMayComeOrGo() {
        List<String> all = numbered(20_000);
        List<String> ends = List.of(all.get(0), all.get(19_999));

        assertThat(changes(all, ends)).hasSize(19_998).allMatch(line -> line.startsWith("- "));
        assertThat(changes(List.of(), all)).hasSize(20_000).allMatch(line -> line.startsWith("+ "));
    }

    @Test
    void longTextsWithNothingInCommonAreListedWhole() {
        List<String> before = numbered(100_000);
        List<String> after = before.stream().map(line -> "other " + line).toList();
        List<String> changes = changes(before, after);

        assertThat(changes.stream()
                        .filter(line -> line.startsWith("- "))
                        .map(line -> line.substring(2))
                        .toList())
                .isEqualTo(before);
        assertThat(changes.stream()
                        .filter(line -> line.startsWith("+ "))
                        .map(line -> line.substring(2))
                        .toList())
                .isEqualTo(after);
    }

    private static List<String> numbered(int count) {
        return IntStream.range(0, count).mapToObj(number -> "line " + number).toList();
    }

    private static List<String> changes(List<String> before, List<String> after) {
        return LineDiff.between(String.join("\n", before), String.join("\n", after))
                .lines()
                .filter(line -> line.matches("[+-] .*"))
                .toList();
    }
}
