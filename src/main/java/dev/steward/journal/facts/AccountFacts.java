package dev.steward.journal.facts;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;

/**
 * Changes to users and roles. Of {@code user} and {@code role}, one is empty. A {@code digest} is that of the account's definition and
 * grants after the step, and shows whether it has been changed since.
 */
public sealed interface AccountFacts extends StepFacts {
    /** A step in the making of a new user and its role. */
    sealed interface NewAccount extends AccountFacts {
        String user();

        String role();

        String digest();
    }

    @JsonTypeName("create-grantee")
    record Create(
            String user,
            String role,
            String id,
            @JsonProperty("mark") String digest) implements NewAccount {}

    @JsonTypeName("grant-to-new-role")
    record GrantPrivileges(
            String role, @JsonProperty("mark") String digest) implements NewAccount {
        @Override
        public String user() {
            return "";
        }
    }

    @JsonTypeName("grant-new-role")
    record GrantRole(String user, @JsonProperty("mark") String digest) implements NewAccount {
        @Override
        public String role() {
            return "";
        }
    }

    @JsonTypeName("drop-grantee")
    record Drop(String user, String role, String id) implements AccountFacts {}

    /** {@code before} and {@code after} are the setting as SQL, and empty where the role does not have it. */
    @JsonTypeName("role-setting")
    record RoleSetting(String role, String id, String setting, String before, String after) implements AccountFacts {}
}
