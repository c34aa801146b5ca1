package dev.steward.text;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;

/** The difference between two indented texts: each line behind "+ ", "- " or two spaces. */
public final class LineDiff {
    private static final int CONTEXT = 3;

    /** Beyond this many lines the search for the shortest difference can take minutes. */
    private static final int LONGEST_SEARCH = 10_000;

    private final List<String> lines = new ArrayList<>();

    private LineDiff() {}

    /** Empty if there is none. Unchanged lines are left out, except near a change and where they enclose one. */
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
        if (before.size() + after.size() > LONGEST_SEARCH) {
            compareInStep(before, after);
            return;
        }
        int next = 0;
        for (AbstractDelta<String> delta : DiffUtils.diff(before, after).getDeltas()) {
            add("  ", before.subList(next, delta.getSource().getPosition()));
            add("- ", delta.getSource().getLines());
            add("+ ", delta.getTarget().getLines());
            next = delta.getSource().getPosition() + delta.getSource().size();
        }
        add("  ", before.subList(next, before.size()));
    }

    /** Always correct, and also the shortest where only values have changed. */
    private void compareInStep(List<String> before, List<String> after) {
        int paired = before.size() == after.size() ? before.size() : 0;
        for (int i = 0; i < paired; i++) {
            if (before.get(i).equals(after.get(i))) {
                lines.add("  " + before.get(i));
            } else {
                lines.add("- " + before.get(i));
                lines.add("+ " + after.get(i));
            }
        }
        add("- ", before.subList(paired, before.size()));
        add("+ ", after.subList(paired, after.size()));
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
