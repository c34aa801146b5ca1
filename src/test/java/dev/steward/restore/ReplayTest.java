package dev.steward.restore;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Backup;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.failure.Action;
import dev.steward.job.Job;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Definitions that do not replay as they stand. */
class ReplayTest extends RestoreCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @Test
    void theUsersProfileReshapesNothing() {
        String database = scratch.database();
        String columns =
                IntStream.range(0, 100).mapToObj(i -> "column_" + i + " UInt8").collect(joining(", "));
        scratch.session()
                .preferring(Map.of(
                        "flatten_nested",
                        "0",
                        "allow_suspicious_low_cardinality_types",
                        "1",
                        "allow_suspicious_codecs",
                        "1"))
                .execute(Sql.of(
                        "CREATE TABLE ? (n Nested(x UInt8, y UInt8), l LowCardinality(UInt8), g UInt64 CODEC(Gorilla), "
                                + columns + ") ENGINE = MergeTree ORDER BY l",
                        new TableName(database, "t")));
        List<String> original = statements(scratch.server(), database);
        Backup backup = backUp(scratch.server(), database);
        scratch.runIn(database, "DROP TABLE $db.t SYNC");
        Server reshaping = scratch.connect(TestServers.embeddedAs("reshaping"));

        apply(plan(reshaping, backup, database, "t"), reshaping);

        assertThat(statements(scratch.server(), database)).isEqualTo(original);
    }

    @Test
    void restoresTheSchemaOfARealChBackup(@TempDir Path data) throws IOException {
        Backup backup =
                Repository.inFolder(Samples.chBackup("tar-plain", folder)).open("full1");
        Set<ObjectId> all = Set.copyOf(backup.objects());
        try (Engine engine = TestServers.startOwn(data);
                Server server = TestServers.connect(engine.settings())) {
            apply(plan(server, new RestoreRequest(backup, all, Action.SCHEMA_ONLY)), server);
            assertThat(Presence.of(backup, server.session(Job.unwatched()), Job.unwatched())
                            .values())
                    .hasSameSizeAs(all)
                    .containsOnly(Presence.IDENTICAL, Presence.OTHER_ROWS);
        }
    }

    @Test
    void aCredentialInAStoredStatementGoesNowhereButIntoTheCreate() throws IOException {
        String database = scratch.database();
        Backup backup = handWritten(
                database,
                "ATTACH VIEW _ (`c` String) AS SELECT (encrypt('aes-128-ecb', 'x', 'hunter2hunter2ab')) as c");
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            Server server = scratch.connect(proxy.settings());

            apply(plan(server, backup, database, "t"), server);

            assertThat(proxy.count("hunter2")).isOne();
        }
    }

    @Test
    void aDefinitionThatTheServerChangesIsNoSuccess() throws IOException {
        String database = scratch.database();
        Backup backup = handWritten(database, "ATTACH TABLE _ (a UInt8) ENGINE = MergeTree ORDER BY a");

        assertThatThrownBy(() -> apply(plan(scratch.server(), backup, database, "t"), scratch.server()))
                .hasMessageContaining("with a different definition")
                .hasMessageContaining("Done, but not as planned");
    }

    private Backup handWritten(String database, String statement) {
        var storage = new FolderStorage(folder);
        String meta = "{\"meta\": {\"state\": \"created\"}";
        storage.write("b/backup_light_struct.json", Content.of(meta + "}"));
        storage.write(
                "b/backup_struct.json",
                Content.of(meta + ", \"databases\": {\"" + database
                        + "\": {\"engine\": \"Atomic\", \"tables\": {\"t\": {}}}}}"));
        storage.write("b/metadata/" + database + "/t.sql", Content.of(statement));
        return Repository.inFolder(folder).open("b");
    }
}
