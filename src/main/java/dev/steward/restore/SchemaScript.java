package dev.steward.restore;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.job.Job;
import dev.steward.restore.compare.DependencyGraph;
import dev.steward.restore.request.Renaming;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.table.Replication;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** A backup as one script, in an order in which it replays. */
public final class SchemaScript {
    private SchemaScript() {}

    public static String of(Backup backup, Set<ObjectId> objects, Renaming renaming, Job job) {
        job.begin("Reading " + backup.name());
        Set<ObjectId> all = Stream.concat(
                        objects.stream(),
                        objects.stream().filter(ObjectId::isTable).map(id -> ObjectId.ofDatabase(id.database())))
                .collect(toSet());
        backup.fetch(all, job);
        var graph = new DependencyGraph(backup);
        var needs = new HashMap<ObjectId, Set<ObjectId>>();
        all.forEach(id -> needs.put(
                id,
                Stream.concat(
                                graph.needs(id).stream(),
                                Stream.of(ObjectId.ofDatabase(id.database())).filter(any -> id.isTable()))
                        .collect(toSet())));
        Stream<String> statements = DependencyGraph.levels(needs).stream()
                .flatMap(List::stream)
                .map(id -> {
                    ObjectId target = renaming.apply(id);
                    Definition definition = Replication.fit(
                            graph.of(id).renamed(renaming::apply),
                            null,
                            target.equals(id) ? null : UUID.randomUUID(),
                            false);
                    String warning = definition.hasMaskedSecret()
                            ? "-- Put the credential in the place of [HIDDEN] first.\n"
                            : definition.kind() == ObjectKind.MATERIALIZED_VIEW && !definition.appendsOnRefresh()
                                    ? "-- This starts working at once, and consuming if it reads from a queue.\n"
                                    : "";
                    return warning
                            + definition
                                    .create(
                                            id.group() == ObjectId.Group.DATABASE
                                                    ? Sql.of("IF NOT EXISTS ?", target.sql())
                                                    : target.sql(),
                                            null)
                                    .text()
                            + ";";
                });
        return Stream.concat(Stream.of(ReplaySettings.script()), statements).collect(joining("\n\n"));
    }
}
