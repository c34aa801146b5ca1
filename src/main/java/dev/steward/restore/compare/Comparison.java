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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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
        return compare(
                live,
                backup,
                (present, wanted) -> Presence.of(present, () -> wanted, schema) == Presence.IDENTICAL,
                job);
    }

    public static List<Change> withBackup(Backup backup, Backup other, Job job) {
        job.begin("Comparing " + backup.name() + " with " + other.name());
        other.fetch(other.objects(), job);
        return compare(
                other.objects().stream().collect(toMap(id -> id, other::definitionOf)),
                backup,
                Definition::isEquivalentTo,
                job);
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

    /** @param rows what changes beside the definition */
    static Change change(
            ObjectId id, Change.Kind kind, @Nullable Definition before, @Nullable Definition after, List<String> rows) {
        boolean redefined = kind == Change.Kind.CHANGED && before != null && after != null;
        Supplier<Change.Sides> sides = () -> new Change.Sides(
                textOf(id, before),
                textOf(id, after),
                Stream.concat(
                                rows.stream(),
                                redefined
                                        ? ParsedDefinition.of(requireNonNull(before))
                                                .changesTo(ParsedDefinition.of(requireNonNull(after)))
                                                .stream()
                                        : Stream.empty())
                        .toList());
        return new Change(
                id.toString(),
                kind,
                () -> Stream.concat(
                                rows.stream(),
                                (redefined
                                                ? LineDiff.between(
                                                        Secrets.masked(textOf(id, before)),
                                                        Secrets.masked(textOf(id, after)))
                                                : "")
                                        .lines())
                        .collect(joining("\n")),
                sides);
    }

    private static List<Change> compare(
            Map<ObjectId, Definition> others, Backup backup, BiPredicate<Definition, Definition> alike, Job job) {
        backup.fetch(backup.objects(), job);
        return Stream.concat(backup.objects().stream(), others.keySet().stream())
                .distinct()
                .sorted()
                .map(id -> {
                    Definition before = others.get(id);
                    Definition after = backup.holds(id) ? backup.definitionOf(id) : null;
                    return change(
                            id,
                            before == null
                                    ? Change.Kind.NEW
                                    : after == null
                                            ? Change.Kind.REMOVED
                                            : alike.test(before, after) ? Change.Kind.UNCHANGED : Change.Kind.CHANGED,
                            before,
                            after,
                            List.of());
                })
                .filter(change -> change.kind() != Change.Kind.UNCHANGED)
                .sorted(Comparator.comparing(Change::kind))
                .toList();
    }

    private static String textOf(ObjectId id, @Nullable Definition definition) {
        return definition == null ? "" : definition.shown(id.sql());
    }
}
