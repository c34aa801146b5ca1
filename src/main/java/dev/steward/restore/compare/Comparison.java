package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupScope;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.journal.Change;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Secrets;
import dev.steward.text.LineDiff;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What would change in going from one state of a schema to a backup. UUIDs and formatting are ignored. */
public final class Comparison {
    private Comparison() {}

    /** Objects that only the server has count as removed, if the backup would have taken them. */
    public static List<Change> withServer(Backup backup, Session session, Job job) {
        job.begin("Comparing " + backup.name() + " with the server");
        var schema = new LiveSchema(session);
        BackupScope scope = backup.coverage().scope();
        boolean whole = scope == null && Selection.tookWholeDatabases(backup);
        List<LiveDatabase> concerned = schema.databases().stream()
                .filter(database -> (scope != null && scope.everything())
                        || backup.database(database.name()).isPresent())
                .toList();
        Map<ObjectId, Definition> live = schema.definitions(Stream.concat(
                        backup.objects().stream(),
                        schema.engines(concerned).keySet().stream()
                                .filter(table -> scope == null ? whole : scope.wouldTake(table))
                                .map(ObjectId::of))
                .collect(toSet()));
        backup.coverage().detached().stream()
                .filter(table -> !live.containsKey(ObjectId.of(table)))
                .forEach(table ->
                        schema.detached(table).ifPresent(definition -> live.put(ObjectId.of(table), definition)));
        BiPredicate<Definition, Definition> alike =
                (present, wanted) -> Presence.of(present, () -> wanted, schema) == Presence.IDENTICAL;
        return compare(live, backup, alike, job);
    }

    public static List<Change> withBackup(Backup backup, Backup other, Job job) {
        job.begin("Comparing " + backup.name() + " with " + other.name());
        other.fetch(other.objects(), job);
        Map<ObjectId, Definition> others = other.objects().stream().collect(toMap(id -> id, other::definitionOf));
        return compare(others, backup, Definition::isEquivalentTo, job);
    }

    /** The word for an object on the server, or in the other backup, compared with this backup. */
    public static String statusOf(Change.Kind kind) {
        return switch (kind) {
            case NEW -> "missing";
            case REMOVED -> "extra";
            case CHANGED -> "different";
            case UNCHANGED -> "identical";
        };
    }

    /** The rows are what changes beside the definition. */
    public static Change change(
            ObjectId id, Change.Kind kind, @Nullable Definition before, @Nullable Definition after, List<String> rows) {
        boolean redefined = kind == Change.Kind.CHANGED && before != null && after != null;
        Supplier<Change.Sides> sides = () -> {
            var changes = new ArrayList<>(rows);
            if (redefined) {
                changes.addAll(ParsedDefinition.of(requireNonNull(before))
                        .changesTo(ParsedDefinition.of(requireNonNull(after))));
            }
            return new Change.Sides(textOf(id, before), textOf(id, after), changes);
        };
        Supplier<String> diff = () -> {
            String lines = redefined
                    ? LineDiff.between(Secrets.masked(textOf(id, before)), Secrets.masked(textOf(id, after)))
                    : "";
            return Stream.concat(rows.stream(), lines.lines()).collect(joining("\n"));
        };
        return new Change(id.toString(), kind, diff, sides);
    }

    private static List<Change> compare(
            Map<ObjectId, Definition> others, Backup backup, BiPredicate<Definition, Definition> alike, Job job) {
        backup.fetch(backup.objects(), job);
        var all = new TreeSet<>(backup.objects());
        all.addAll(others.keySet());
        var changes = new ArrayList<Change>();
        for (ObjectId id : all) {
            Definition before = others.get(id);
            Definition after = backup.holds(id) ? backup.definitionOf(id) : null;
            if (before == null || after == null) {
                changes.add(
                        change(id, before == null ? Change.Kind.NEW : Change.Kind.REMOVED, before, after, List.of()));
            } else if (!alike.test(before, after)) {
                changes.add(change(id, Change.Kind.CHANGED, before, after, List.of()));
            }
        }
        changes.sort(Comparator.comparing(Change::kind));
        return changes;
    }

    private static String textOf(ObjectId id, @Nullable Definition definition) {
        return definition == null ? "" : definition.shown(id.sql());
    }
}
