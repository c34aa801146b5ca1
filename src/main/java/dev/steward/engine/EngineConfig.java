package dev.steward.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steward.storage.Digests;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The engine's two XML files.
 *
 * <p>The engine logs itself in as {@code default} with no password, from 127.0.0.1, and so do dictionaries. That user
 * cannot be locked out by address, so the HTTP interface admits only requests that carry a declared user's password.
 */
final class EngineConfig {
    static final String FOR_USERS = """
            <query_log>
              <database>system</database><table>query_log</table>
              <engine>ENGINE = MergeTree ORDER BY event_time TTL event_date + INTERVAL 2 DAY</engine>
            </query_log>""";

    /** The statistics of columns would only slow its inserts down. Its tables do not merge, so they need room for any number of parts. */
    static final String FOR_SCRATCH = """
            <merge_tree>
              <auto_statistics_types></auto_statistics_types>
              <parts_to_delay_insert>1000000000</parts_to_delay_insert>
              <parts_to_throw_insert>1000000000</parts_to_throw_insert>
              <max_parts_in_total>1000000000</max_parts_in_total>
            </merge_tree>""";

    private EngineConfig() {}

    /** @param purpose {@link #FOR_USERS} or {@link #FOR_SCRATCH} */
    static String server(
            Path data, Path usersFile, String displayName, List<EngineUser> users, EngineDisk disk, String purpose) {
        return """
                <clickhouse>
                  <path>%s/</path>
                  <users_config>%s</users_config>
                  <display_name>%s</display_name>
                  <display_secrets_in_show_and_select>1</display_secrets_in_show_and_select>
                  <listen_host>127.0.0.1</listen_host>
                  <http_port>0</http_port>
                  <tcp_port>0</tcp_port>
                  %s
                  <storage_configuration><disks>%s</disks></storage_configuration>
                  <backups><allowed_disk>%s</allowed_disk><allowed_path>backups</allowed_path></backups>
                  <http_handlers>
                    %s
                    <rule><handler><type>dynamic_query_handler</type><user>nobody</user></handler></rule>
                  </http_handlers>
                </clickhouse>
                """.formatted(
                        escape(data.toString()),
                        escape(usersFile.toString()),
                        escape(displayName),
                        purpose,
                        element(disk.name(), elements(disk.settings())),
                        escape(disk.name()),
                        each(users, EngineConfig::admission));
    }

    static String users(List<EngineUser> users) {
        return """
                <clickhouse>
                  <profiles><default/>%s</profiles>
                  <roles>%s</roles>
                  <users>
                    <default>
                      <password/><profile>default</profile><networks><ip>127.0.0.1</ip></networks>
                    </default>
                    %s
                  </users>
                </clickhouse>
                """.formatted(
                        each(users, EngineConfig::profile),
                        each(
                                users.stream()
                                        .flatMap(user -> user.roles().stream())
                                        .distinct()
                                        .toList(),
                                role -> element(role.name(), grants(role.grants()))),
                        each(users, EngineConfig::user));
    }

    private static String admission(EngineUser user) {
        String basic = Base64.getEncoder()
                .encodeToString((user.name() + ":" + user.password().reveal()).getBytes(UTF_8));
        String handler = element("handler", element("type", "dynamic_query_handler"));
        return Stream.of(
                        element("Authorization", "Basic " + basic),
                        element("X-ClickHouse-Key", escape(user.password().reveal())))
                .map(header -> element("rule", element("headers", header) + handler))
                .collect(joining());
    }

    private static String profile(EngineUser user) {
        return element(user.name(), elements(user.settings()));
    }

    private static String user(EngineUser user) {
        return element(
                user.name(),
                element(
                                "password_sha256_hex",
                                Digests.sha256Of(user.password().reveal().getBytes(UTF_8)))
                        + element("profile", user.name())
                        + element(
                                "databases",
                                each(
                                        user.rowPolicies().entrySet(),
                                        policy -> element(
                                                policy.getKey().database(),
                                                element(
                                                        policy.getKey().table(),
                                                        element("filter", escape(policy.getValue()))))))
                        + element("networks", element("ip", "127.0.0.1"))
                        + grants(user.grants()));
    }

    private static String grants(List<String> statements) {
        return element("grants", each(statements, grant -> element("query", escape(grant))));
    }

    private static <T> String each(Collection<T> items, Function<T, String> toXml) {
        return items.stream().map(toXml).collect(joining());
    }

    private static String elements(Map<String, String> settings) {
        return each(settings.entrySet(), setting -> nested(setting.getKey(), escape(setting.getValue())));
    }

    /** The path has a slash between the names of its elements. */
    private static String nested(String path, String content) {
        int slash = path.indexOf('/');
        return slash < 0
                ? element(path, content)
                : element(path.substring(0, slash), nested(path.substring(slash + 1), content));
    }

    private static String element(String name, String content) {
        return "<" + name + ">" + content + "</" + name + ">";
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
