package dev.steward.ui.objects;

import dev.steward.backup.BackupItem;
import dev.steward.meltano.IdFilter;
import dev.steward.restore.compare.Presence;
import dev.steward.schema.ObjectId;
import dev.steward.ui.model.SelectableRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** Objects under their databases, as the rows that are in view. It filters, folds and ticks them. */
public final class ObjectTree {
    /** With more, branches start folded. */
    private static final int UNFOLDED_UP_TO = 200;

    public enum Tick {
        NONE,
        SOME,
        ALL
    }

    /**
     * A database, a group such as the functions, or one object beneath them.
     *
     * @param size how many objects a branch has in view
     * @param presence for a branch the most urgent beneath it; null while it is not known
     */
    public record Row(
            BackupItem item,
            boolean branch,
            boolean open,
            int size,
            Tick tick,
            @Nullable Presence presence) {
        public ObjectId id() {
            return item.id();
        }

        /** False for a group, which has no statement. */
        public boolean isObject() {
            return !branch || !id().isGlobal();
        }
    }

    private final SelectableRows<Row> rows = new SelectableRows<>(Row::id);
    private final StringProperty filter = new SimpleStringProperty("");
    private final BooleanProperty onlyDiffering = new SimpleBooleanProperty();
    private final BooleanProperty sharded = new SimpleBooleanProperty();
    private final ObjectProperty<Set<ObjectId>> ticked = new SimpleObjectProperty<>(Set.of());
    private final Map<BackupItem, List<BackupItem>> branches = new LinkedHashMap<>();
    private final Set<ObjectId> folded = new HashSet<>();
    private Map<ObjectId, Presence> presence = Map.of();
    private @Nullable ObjectId kept;

    public ObjectTree() {
        filter.addListener((property, old, current) -> {
            folded.clear();
            arrange();
        });
        onlyDiffering.addListener((property, old, current) -> {
            kept = null;
            folded.clear();
            arrange();
        });
        ticked.addListener((property, old, current) -> arrange());
    }

    /** Takes each database before its objects. */
    public void show(List<BackupItem> items) {
        branches.clear();
        kept = null;
        var heads = new HashMap<ObjectId, BackupItem>();
        for (BackupItem item : items) {
            ObjectId head = branchOf(item.id());
            List<BackupItem> beneath = branches.computeIfAbsent(
                    heads.computeIfAbsent(head, id -> id.equals(item.id()) ? item : new BackupItem(id, "")),
                    absent -> new ArrayList<>());
            if (!head.equals(item.id())) {
                beneath.add(item);
            }
        }
        folded.clear();
        if (items.size() > UNFOLDED_UP_TO && branches.size() > 1) {
            folded.addAll(heads.keySet());
        }
        presence = Map.of();
        arrange();
    }

    /** A selected object that differed stays in view, so that the user sees what a restore has made of it. */
    public void compare(Map<ObjectId, Presence> known) {
        kept = presence.isEmpty() ? null : rows.selected().map(Row::id).orElse(null);
        presence = known;
        arrange();
    }

    public SelectableRows<Row> rows() {
        return rows;
    }

    public StringProperty filterProperty() {
        return filter;
    }

    public BooleanProperty onlyDifferingProperty() {
        return onlyDiffering;
    }

    /** Whether the objects are those of several shards, of which only the connected node's have been compared. */
    public BooleanProperty shardedProperty() {
        return sharded;
    }

    /** It contains a database while all of its objects are ticked. */
    public ObjectProperty<Set<ObjectId>> tickedProperty() {
        return ticked;
    }

    public void setOpen(Row row, boolean open) {
        ObjectId branch = branchOf(row.id());
        if (open ? folded.remove(branch) : folded.add(branch)) {
            arrange();
            rows.selectFirst(other -> other.id().equals(branch));
        }
    }

    /** Shows the object, whatever the filters were. */
    public void find(ObjectId id) {
        onlyDiffering.set(false);
        filter.set(String.join(".", id.parts()));
        reveal(id);
    }

    public void reveal(ObjectId id) {
        if (folded.remove(branchOf(id))) {
            arrange();
        }
        rows.selectFirst(row -> row.id().equals(id));
    }

    /** A branch stands for those of its objects that the filter lets through. */
    public void toggle(Row row) {
        tick(id -> row.branch() ? branchOf(id).equals(row.id()) : id.equals(row.id()), row.tick() != Tick.ALL);
    }

    public void tickAll(boolean wanted) {
        tick(id -> true, wanted);
    }

    private void tick(Predicate<ObjectId> concerned, boolean wanted) {
        var next = new HashSet<>(ticked.get());
        Predicate<BackupItem> inView = inView();
        Consumer<ObjectId> change = wanted ? next::add : next::remove;
        branches.forEach((head, beneath) -> {
            List<ObjectId> chosen = beneath.stream()
                    .filter(inView)
                    .map(BackupItem::id)
                    .filter(concerned)
                    .toList();
            chosen.forEach(change);
            if (beneath.isEmpty() && inView.test(head) && concerned.test(head.id())) {
                change.accept(head.id());
            } else if (!chosen.isEmpty() && !head.id().isGlobal()) {
                next.remove(head.id());
                if (beneath.stream().map(BackupItem::id).allMatch(next::contains)) {
                    next.add(head.id());
                }
            }
        });
        ticked.set(next);
    }

    private void arrange() {
        var shown = new ArrayList<Row>();
        Predicate<BackupItem> inView = inView();
        branches.forEach((head, beneath) -> {
            List<BackupItem> matching = beneath.stream().filter(inView).toList();
            if (matching.isEmpty() && !inView.test(head)) {
                return;
            }
            boolean open = !folded.contains(head.id());
            List<BackupItem> counted = matching.isEmpty() ? List.of(head) : matching;
            shown.add(new Row(
                    head,
                    true,
                    open,
                    matching.size(),
                    tickOf(counted),
                    Stream.concat(Stream.of(head), open ? Stream.empty() : matching.stream())
                            .map(item -> presence.get(item.id()))
                            .filter(Objects::nonNull)
                            .min(Presence.BY_URGENCY)
                            .orElse(null)));
            if (open) {
                matching.forEach(item -> shown.add(new Row(
                        item,
                        false,
                        false,
                        0,
                        ticked.get().contains(item.id()) ? Tick.ALL : Tick.NONE,
                        presence.get(item.id()))));
            }
        });
        rows.setRows(shown);
    }

    private Tick tickOf(List<BackupItem> items) {
        long count =
                items.stream().filter(item -> ticked.get().contains(item.id())).count();
        return count == 0 ? Tick.NONE : count == items.size() ? Tick.ALL : Tick.SOME;
    }

    private Predicate<BackupItem> inView() {
        Predicate<String> wanted = IdFilter.search(filter.get());
        boolean all = filter.get().isBlank();
        return item -> (all || wanted.test(String.join(".", item.id().parts())))
                && !(onlyDiffering.get()
                        && !item.id().equals(kept)
                        && presence.getOrDefault(item.id(), Presence.IDENTICAL) == Presence.IDENTICAL);
    }

    private static ObjectId branchOf(ObjectId id) {
        return id.isGlobal() ? ObjectId.global(id.group(), "") : ObjectId.ofDatabase(id.database());
    }
}
