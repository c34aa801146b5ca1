package dev.steward.engine;

import dev.steward.profile.Secret;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;

/**
 * A user declared in the engine's configuration. The engine cannot create users by SQL.
 *
 * @param grants GRANT statements without a grantee
 * @param settings the user's profile. A constraint has a name such as {@code constraints/max_threads/max}.
 */
public record EngineUser(
        String name,
        Secret password,
        List<String> grants,
        Map<String, String> settings,
        List<Role> roles,
        Map<TableName, String> rowPolicies) {
    /** A role to declare along with the user. It takes effect where a statement grants it: {@code GRANT name}. */
    public record Role(String name, List<String> grants) {}

    public EngineUser(String name, Secret password, List<String> grants, Map<String, String> settings) {
        this(name, password, grants, settings, List.of());
    }

    public EngineUser(
            String name, Secret password, List<String> grants, Map<String, String> settings, List<Role> roles) {
        this(name, password, grants, settings, roles, Map.of());
    }

    static EngineUser administrator() {
        return new EngineUser("steward", Secret.random(), List.of("GRANT ALL ON *.* WITH GRANT OPTION"), Map.of());
    }
}
