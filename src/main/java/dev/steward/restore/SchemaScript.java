package dev.steward.restore;

import static java.util.stream.Collectors.toMap;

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
import java.util.HashSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;

/** A backup as one script, in an order in which it replays. */
public final class SchemaScript {
    private SchemaScript() {}

    public static String of(Backup backup, Set<ObjectId> objects, Renaming renaming, Job job) {
        job.begin("Reading " + backup.name());
        var all = new HashSet<>(objects);
        objects.stream().filter(ObjectId::isTable).forEach(id -> all.add(ObjectId.ofDatabase(id.database())));
        backup.fetch(all, job);
        var graph = new DependencyGraph(backup);
        var script = new StringJoiner("\n\n").add(ReplaySettings.script());
        for (ObjectId id : DependencyGraph.inOrder(all.stream().collect(toMap(id -> id, graph::needsWithDatabase)))) {
            ObjectId target = renaming.apply(id);
            UUID copy = target.equals(id) ? null : UUID.randomUUID();
            Definition definition = Replication.fit(graph.of(id).renamed(renaming::apply), null, copy, false);
            Sql name = id.group() == ObjectId.Group.DATABASE ? Sql.of("IF NOT EXISTS ?", target.sql()) : target.sql();
            script.add(warningOn(definition) + definition.create(name, null).text() + ";");
        }
        return script.toString();
    }

    private static String warningOn(Definition definition) {
        if (definition.hasMaskedSecret()) {
            return "-- Put the credential in the place of [HIDDEN] first.\n";
        }
        return definition.kind() == ObjectKind.MATERIALIZED_VIEW && !definition.appendsOnRefresh()
                ? "-- This starts working at once, and consuming if it reads from a queue.\n"
                : "";
    }
}
