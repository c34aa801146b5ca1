package dev.steward.ui.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.app.Wiring;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.profile.SshSettings;
import dev.steward.profile.TlsSettings;
import dev.steward.repair.CompareRequest;
import dev.steward.repair.RepairOptions;
import dev.steward.repair.RowFilter;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.sql.TableName;
import dev.steward.storage.S3Settings;
import dev.steward.testing.MemoryKeychain;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.workbench.Connection;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CommandWriterTest {
    private static final String KEY = "0123456789abcdef0123456789ABCDEF";

    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @TempDir
    Path home;

    private Workbench workbench;
    private Pasted shell;

    @BeforeEach
    void openShell() {
        shell = new Pasted(TestServers.environment(home), new MemoryKeychain());
        workbench = Wiring.workbench(shell.environment(), Clock.systemUTC(), shell::keychain);
    }

    @Test
    void aConnectionThatIsNotSavedIsSpelledOutWithoutItsSecrets() {
        var settings = new ConnectionSettings(
                "::1",
                9443,
                true,
                "ann+b@corp: x",
                new Secret("hunter1"),
                "play ground/é",
                new TlsSettings(
                        true,
                        home.resolve("c a.pem"),
                        "ch.internal",
                        home.resolve("me.pem"),
                        home.resolve("me.key"),
                        new Secret("hunter2"),
                        true),
                SshSettings.parse("ops@localhost:22", home.resolve("id")).withSecret(new Secret("hunter3")));
        var remote = new Destination.Remote(settings, new StateTables("etl", "my state"), "prod", false);
        Command show = Command.of("connection show").on(new Connection(remote, scratch.server(), remote.tables()));
        workbench.profiles().save(remote, Job.unwatched());
        assertThat(lineOf(show)).isEqualTo("steward connection show --profile prod");
        var asSaved = (ObjectNode) shell.run(lineOf(show));

        workbench.profiles().save(remote.with(TestServers.main(), StateTables.DEFAULT), Job.unwatched());

        assertThat(lineOf(show)).as("the name now stands for another server").doesNotContain("--profile", "hunter");
        assertThat(shell.run(lineOf(show))).isEqualTo(asSaved.remove(List.of("production", "read_only")));
    }

    @Test
    void aBackupUnderATypedKeyIsNeverMadeWithoutIt() {
        String db = scratch.database();
        var config = new RepositoryConfig(
                home.resolve("backups").toString(), S3Settings.NONE, new Secret(KEY), null, 0, null);
        String line = lineOf(
                BackupCommands.create(config, new Selection(List.of(db), List.of(), false), null, Set.of(), true, null)
                        .on(new Connection(
                                new Destination.Remote(TestServers.main(), StateTables.DEFAULT),
                                scratch.server(),
                                StateTables.DEFAULT)));

        assertThat(line).doesNotContain(KEY);
        assertThat(shell.runsOf(line)).isEmpty();
        JsonNode made = shell.with(RepositoryConfig.KEY_VARIABLE, KEY)
                .with("STEWARD_PASSWORD", TestServers.main().password().reveal())
                .run(line);
        assertThat(made.path("encrypted").asBoolean()).isTrue();
        assertThat(made.path("schema_only").asBoolean()).isTrue();
    }

    @Test
    void whatWouldShowASecretOrChangeANameIsRefused() {
        var table = new TableName("a", "b");
        Stream.<Supplier<Command>>of(
                        () -> Command.of(
                                "server-side backup", BackupCommands.place("S3('http://localhost/b', 'id', 'hunter')")),
                        () -> BackupCommands.onEachNode(
                                Command.of("aside purge"),
                                ClusterChoice.parse("c", List.of("1=http://ann:hunter@localhost:1"))),
                        () -> Command.of("backup list")
                                .in(BackupSource.of(RepositoryConfig.at("sftp://ann:hunter@localhost/b"))),
                        () -> RestoreCommands.undelete(
                                new CompareRequest(
                                        table,
                                        null,
                                        List.of(),
                                        RowFilter.parse("decrypt('aes-128-ecb', card, 'hunter') = ''"),
                                        List.of(),
                                        RestoreOptions.DEFAULT),
                                new RepairOptions(false, false, false)),
                        () -> Command.of("state clear", "a\0b"))
                .forEach(command -> assertThatThrownBy(() -> lineOf(command.get()))
                        .isInstanceOf(Refusal.class)
                        .hasMessageNotContaining("hunter"));
        assertThat(BackupCommands.place("S3('http://localhost/b')")).isEqualTo("S3('http://localhost/b')");
    }

    @Test
    void rowsThatAreLeftOutAreLeftOutByTheCommandToo() {
        String db = scratch.database();
        scratch.runIn(db, "CREATE TABLE $db.a (n UInt8) ENGINE = MergeTree ORDER BY n", "CREATE TABLE $db.b AS $db.a");
        Command command = BackupCommands.create(
                RepositoryConfig.at(home.resolve("backups").toString()),
                new Selection(List.of(db), List.of(), false),
                Selection.EVERYTHING.without(List.of(new TableName(db, "b"))),
                Set.of(),
                false,
                null);
        var remote = new Destination.Remote(TestServers.main(), StateTables.DEFAULT);

        JsonNode plan = shell.with(
                        "STEWARD_PASSWORD", TestServers.main().password().reveal())
                .run(lineOf(command.on(new Connection(remote, scratch.server(), remote.tables()))), "--dry-run");

        assertThat(plan.path("tables_with_rows")).singleElement().asString().containsPattern("[.\"]a\"");
    }

    private String lineOf(Command command) {
        return new CommandWriter(workbench.profiles(), workbench.places(), Map.of())
                .write(command, Job.unwatched())
                .text();
    }
}
