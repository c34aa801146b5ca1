package dev.steward.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.archive.BackupKey;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Action;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.storage.FolderStorage;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SecretsInBackupsTest {
    private static final String KEY = "0123456789abcdef";

    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @TempDir
    Path folder;

    private String database;
    private ObjectId view;
    private ObjectId collection;

    @BeforeEach
    void createObjects() {
        database = scratch.database();
        view = ObjectId.of(new TableName(database, "v"));
        collection = ObjectId.global(ObjectId.Group.NAMED_COLLECTION, database);
        scratch.runIn(
                database,
                "CREATE VIEW $db.v AS SELECT encrypt('aes-128-ecb', 'x', '" + KEY + "') AS c",
                "CREATE NAMED COLLECTION $db AS password = '" + KEY + "', port = 1");
    }

    @AfterEach
    void dropCollection() {
        scratch.runIn(database, "DROP NAMED COLLECTION $db");
    }

    @Test
    void withAKeyTheyAreKeptAndNoFileShowsThem() throws IOException {
        Repository repository = Repository.at(folder, new BackupKey(BackupKey.newSecret(), 700));

        assertThat(backUp(scratch.server(), repository, Set.of()).warnings()).isEmpty();

        assertThat(Stream.of(view, collection).map(repository.open("b")::statementOf))
                .allMatch(statement -> statement.contains(KEY));
        assertThat(everyByte()).doesNotContain(KEY, "encrypt(");
    }

    @Test
    void withoutOneTheyAreLeftOutAndNamed() throws IOException {
        BackupResult result = backUp(scratch.server(), Repository.inFolder(folder), Set.of());

        assertThat(result.coverage().masked()).containsExactly(view.toString(), collection.toString());
        assertThat(result.notes())
                .singleElement()
                .satisfies(note -> assertThat(note.remedy().actions()).contains(Action.PLAIN_SECRETS));
        assertThat(everyByte()).doesNotContain(KEY);
    }

    @Test
    void aNamedCollectionThatTheServerShowsUnaskedIsLeftOut() throws IOException {
        try (var proxy = new FaultyProxy(TestServers.embedded())) {
            proxy.rewrite(
                    "SELECT name, create_query FROM system.named_collections",
                    "SELECT 'c' AS name, $$CREATE NAMED COLLECTION c AS password = '" + KEY
                            + "' NOT OVERRIDABLE, port = -1$$ AS create_query");
            backUp(scratch.connect(proxy.settings()), Repository.inFolder(folder), Set.of());
        }

        assertThat(everyByte())
                .doesNotContain(KEY)
                .contains("password = '[HIDDEN]' NOT OVERRIDABLE, port = '[HIDDEN]'");
    }

    @Test
    void whatTheServerDoesNotMaskIsLeftOutToo() throws IOException {
        scratch.runIn(
                database,
                "CREATE TABLE $db.u (a UInt8) ENGINE = URL('http://127.0.0.1/?token=" + KEY + "&page=1', CSV)",
                "CREATE DICTIONARY $db.d (a UInt64) PRIMARY KEY a SOURCE(HTTP(url 'http://127.0.0.1/' format 'CSV' headers(header(name 'API-KEY' value '"
                        + KEY + "')))) LAYOUT(FLAT()) LIFETIME(0)");

        assertThat(backUp(scratch.server(), Repository.inFolder(folder), Set.of())
                        .coverage()
                        .masked())
                .contains(database + ".u", database + ".d");
        assertThat(everyByte()).doesNotContain(KEY).contains("&page=[HIDDEN]", "API-KEY");
        assertThat(Repository.inFolder(folder).open("b").verify(Job.unwatched()).notes())
                .anyMatch(note -> note.contains("lacks the credentials"));
    }

    @Test
    void aChangeOfKeyDrawsAWarning() {
        new BackupMaker(Clock.systemUTC())
                .make(
                        scratch.server(),
                        new BackupRequest(
                                Repository.at(folder, new BackupKey(BackupKey.newSecret(), 700)),
                                "a",
                                List.of(database)),
                        Job.unwatched());

        assertThat(backUp(scratch.server(), Repository.at(folder, new BackupKey(BackupKey.newSecret(), 700)), Set.of())
                        .warnings())
                .singleElement()
                .asString()
                .contains("another key");
    }

    @Test
    void theUserMayInsist() throws IOException {
        assertThat(backUp(scratch.server(), Repository.inFolder(folder), Set.of(BackupRequest.Permission.PLAIN_SECRETS))
                        .warnings())
                .singleElement()
                .asString()
                .contains("unencrypted");
        assertThat(everyByte()).contains(KEY);
    }

    @Test
    void aServerThatHidesThemDrawsTheNameOfTheGrant() {
        BackupResult result = backUp(
                scratch.connect(TestServers.embeddedAs("reader")),
                Repository.at(folder, new BackupKey(BackupKey.newSecret(), 700)),
                Set.of());

        assertThat(result.coverage().masked()).contains(view.toString());
        assertThat(result.warnings()).anyMatch(warning -> warning.contains("GRANT displaySecretsInShowAndSelect"));
    }

    private BackupResult backUp(Server server, Repository repository, Set<BackupRequest.Permission> consent) {
        return new BackupMaker(Clock.systemUTC())
                .make(
                        server,
                        new BackupRequest(repository, "b", new Selection(List.of(database), List.of(), true), consent),
                        Job.unwatched());
    }

    private String everyByte() throws IOException {
        var all = new StringBuilder();
        for (String key : new FolderStorage(folder).keys("b")) {
            all.append(Files.readString(folder.resolve(key), ISO_8859_1));
        }
        return all.toString();
    }
}
