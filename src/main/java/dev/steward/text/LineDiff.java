package dev.steward.text;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.DeltaType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;

/** The difference between two indented texts: each line starts with "+ ", "- " or two spaces. */
public final class LineDiff {
    private static final int CONTEXT = 3;

    /**
     * Comparing takes time in proportion to the length of the texts multiplied by the lines compared at once. This limits the
     * product. Texts of up to 5,000 lines are compared whole, and longer texts through a window that shrinks as they grow.
     */
    private static final int MOST_WORK = 25_000_000;

    private static final int SMALLEST_WINDOW = 50;

    private final List<String> lines = new ArrayList<>();

    private LineDiff() {}

    /** Empty if the texts are equal. An unchanged line is shown only near a change, or if it opens a block that holds a change. */
    public static String between(String before, String after) {
        if (before.equals(after)) {
            return "";
        }
        var diff = new LineDiff();
        diff.compare(before.lines().toList(), after.lines().toList());
        return diff.abridged();
    }

    private void compare(List<String> before, List<String> after) {
        int shorter = Math.min(before.size(), after.size());
        int head = 0;
        while (head < shorter && before.get(head).equals(after.get(head))) {
            head++;
        }
        int tail = 0;
        while (tail < shorter - head
                && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
            tail++;
        }
        add("  ", before.subList(0, head));
        compareMiddle(before.subList(head, before.size() - tail), after.subList(head, after.size() - tail));
        add("  ", before.subList(before.size() - tail, before.size()));
    }

    private void compareMiddle(List<String> before, List<String> after) {
        int size = Math.max(SMALLEST_WINDOW, MOST_WORK / Math.max(1, Math.max(before.size(), after.size())));
        int beforeAt = 0;
        int afterAt = 0;
        while (beforeAt < before.size() || afterAt < after.size()) {
            List<AbstractDelta<String>> deltas = DiffUtils.diff(
                            window(before, beforeAt, size), window(after, afterAt, size), true)
                    .getDeltas();
            // The end of the window may have cut the last stretch short, so the next window starts with it.
            for (AbstractDelta<String> delta : deltas.subList(0, Math.max(1, deltas.size() - 1))) {
                if (delta.getType() == DeltaType.EQUAL) {
                    add("  ", delta.getSource().getLines());
                } else {
                    add("- ", delta.getSource().getLines());
                    add("+ ", delta.getTarget().getLines());
                }
                beforeAt += delta.getSource().size();
                afterAt += delta.getTarget().size();
            }
        }
    }

    private static List<String> window(List<String> text, int start, int size) {
        return text.subList(start, Math.min(text.size(), start + size));
    }

    private void add(String mark, List<String> some) {
        some.forEach(line -> lines.add(mark + line));
    }

    private String abridged() {
        var shown = new BitSet();
        int enclosedAt = 0;
        for (int i = lines.size() - 1; i >= 0; i--) {
            String line = lines.get(i);
            int indent = line.length() - line.substring(2).stripLeading().length();
            if (!line.startsWith(" ")) {
                shown.set(Math.max(0, i - CONTEXT), Math.min(lines.size(), i + CONTEXT + 1));
                enclosedAt = indent;
            } else if (indent < enclosedAt) {
                shown.set(i);
                enclosedAt = indent;
            }
        }
        var text = new StringJoiner("\n");
        for (int i = 0; i < lines.size(); i++) {
            int hidden = (shown.nextSetBit(i) < 0 ? lines.size() : shown.nextSetBit(i)) - i;
            text.add(hidden < 2 ? lines.get(i) : "… " + Amounts.count(hidden, "unchanged line"));
            i += Math.max(0, hidden - 1);
        }
        return text.toString();
    }
}
