package dev.steward.testing;

import dev.steward.clickhouse.Server;
import dev.steward.engine.Engine;
import dev.steward.engine.EngineLibrary;
import dev.steward.engine.EngineUser;
import dev.steward.job.Job;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.ConnectionUri;
import dev.steward.profile.Folders;
import dev.steward.profile.Secret;
import dev.steward.sql.TableName;
import dev.steward.storage.LocalFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The real servers that tests run against. Each is started once, and ends with the test process. */
public final class TestServers {
    public static final Secret PASSWORD = new Secret("correct horse");

    private static final List<String> READ_ALL = List.of("GRANT SELECT, SHOW ON *.*");
    private static final List<EngineUser> USERS = List.of(
            new EngineUser("reader", PASSWORD, READ_ALL, Map.of()),
            new EngineUser("readonly", PASSWORD, READ_ALL, Map.of("readonly", "1")),
            new EngineUser("onlooker", PASSWORD, List.of("GRANT SHOW ON *.*"), Map.of()),
            new EngineUser("stranger", PASSWORD, List.of("GRANT SELECT ON system.numbers"), Map.of()),
            new EngineUser(
                    "editor",
                    PASSWORD,
                    List.of(
                            "GRANT SELECT, INSERT, ALTER DELETE ON steward_granted.state",
                            "GRANT SELECT, INSERT, ALTER DELETE ON steward_granted.state_lock"),
                    Map.of()),
            new EngineUser(
                    "filtered",
                    PASSWORD,
                    READ_ALL,
                    Map.of(),
                    List.of(),
                    Map.of(new TableName("steward_filtered", "t"), "gone = 0")),
            new EngineUser(
                    "filtered_dba",
                    PASSWORD,
                    List.of("GRANT ALL ON *.*"),
                    Map.of(),
                    List.of(),
                    Map.of(new TableName("steward_filtered_dba", "t"), "n < 100")),
            new EngineUser(
                    "restorer",
                    PASSWORD,
                    List.of(
                            "GRANT CREATE DATABASE, CREATE TABLE, DROP TABLE, SELECT, INSERT, ALTER TABLE, SYSTEM TTL MERGES ON _steward.*",
                            "GRANT SELECT, INSERT, CREATE TABLE, DROP TABLE, ALTER DELETE, ALTER MOVE PARTITION ON steward_restorer.*",
                            "GRANT TABLE ENGINE ON MergeTree",
                            "GRANT SELECT ON system.parts",
                            "GRANT SELECT ON system.processes"),
                    Map.of()),
            new EngineUser(
                    "constrained",
                    PASSWORD,
                    List.of("GRANT ALL ON *.*"),
                    Map.of(
                            "max_execution_time",
                            "5",
                            "constraints/max_query_size/max",
                            "1048576",
                            "constraints/max_ast_elements/max",
                            "60000",
                            "constraints/max_execution_time/min",
                            "1")),
            new EngineUser("final", PASSWORD, List.of("GRANT ALL ON *.*"), Map.of("final", "1")),
            new EngineUser("cloudy", PASSWORD, List.of("GRANT ALL ON *.*"), Map.of("cloud_mode", "1")),
            new EngineUser(
                    "uncounting",
                    PASSWORD,
                    List.of("GRANT ALL ON *.*"),
                    Map.of("empty_result_for_aggregation_by_empty_set", "1")),
            new EngineUser(
                    "abroad", PASSWORD, List.of("GRANT ALL ON *.*"), Map.of("session_timezone", "Pacific/Kiritimati")),
            new EngineUser(
                    "exiled",
                    PASSWORD,
                    List.of("GRANT ALL ON *.*"),
                    Map.of("session_timezone", "Pacific/Kiritimati", "constraints/session_timezone/readonly", "")),
            new EngineUser("skewed", PASSWORD, READ_ALL, Map.of("limit", "1", "final", "1")),
            new EngineUser(
                    "cut_short",
                    PASSWORD,
                    READ_ALL,
                    Map.of("max_rows_in_distinct", "10", "distinct_overflow_mode", "break")),
            new EngineUser("stuck_limit", PASSWORD, READ_ALL, Map.of("limit", "1", "readonly", "1")),
            new EngineUser("stuck_final", PASSWORD, READ_ALL, Map.of("final", "1", "readonly", "1")),
            new EngineUser(
                    "meddling",
                    PASSWORD,
                    List.of("GRANT ALL ON *.*"),
                    Map.of(
                            "final",
                            "1",
                            "limit",
                            "1",
                            "async_insert",
                            "1",
                            "wait_for_async_insert",
                            "0",
                            "max_result_rows",
                            "5000",
                            "result_overflow_mode",
                            "break",
                            "input_format_skip_unknown_fields",
                            "0",
                            "output_format_native_encode_types_in_binary_format",
                            "1")),
            new EngineUser(
                    "reshaping",
                    PASSWORD,
                    List.of("GRANT ALL ON *.*"),
                    Map.of("flatten_nested", "1", "data_type_default_nullable", "1", "max_query_size", "1000")));

    private static Engine shared;

    private TestServers() {}

    /** The server that {@code STEWARD_TEST_URI} names, or else the embedded engine. */
    public static ConnectionSettings main() {
        String uri = System.getenv().getOrDefault("STEWARD_TEST_URI", "");
        return uri.isEmpty() ? embedded() : ConnectionUri.parse(uri).toSettings();
    }

    /** Always the embedded engine: tests create no users on somebody's server. */
    public static synchronized ConnectionSettings embedded() {
        if (shared == null) {
            Path folder = ownFolder("test-engine");
            LocalFiles.deleteTree(folder);
            shared = Engine.start(library(), folder, USERS, Job.unwatched());
        }
        return shared.settings();
    }

    public static ConnectionSettings embeddedAs(String user) {
        return new ConnectionSettings(embedded().host(), embedded().port(), false, user, PASSWORD, "default");
    }

    public static Engine startOwn(Path folder) {
        return Engine.start(library(), folder, List.of(), Job.unwatched());
    }

    public static Path library() {
        return new EngineLibrary(Folders.of(System.getenv()).cache(), System.getenv()).locate(Job.unwatched());
    }

    public static Server connect(ConnectionSettings settings) {
        return Server.connect(settings, Server.Access.READ_WRITE, Job.unwatched());
    }

    /** For a Steward with a home of its own. */
    public static Map<String, String> environment(Path home) {
        return Map.of(
                "STEWARD_HOME",
                home.toString(),
                "HOME",
                home.toString(),
                "STEWARD_KEYCHAIN",
                "off",
                "STEWARD_ENGINE",
                library().toString());
    }

    /** The settings as a URI without the password. */
    public static String uriOf(ConnectionSettings settings) {
        return settings.url().replace("://", "://" + settings.user() + "@") + "/" + settings.database();
    }

    /** Tests run in two processes, each with servers of its own. */
    static Path ownFolder(String name) {
        return Path.of("target", name + System.getProperty("steward.fork", "")).toAbsolutePath();
    }
}
