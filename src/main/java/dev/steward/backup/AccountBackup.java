package dev.steward.backup;

import dev.steward.access.Account;
import dev.steward.access.AccountName;
import dev.steward.access.Accounts;
import dev.steward.access.LiveAccounts;
import dev.steward.access.Logins;
import dev.steward.archive.AccessEntity;
import dev.steward.archive.AccessEntity.Kind;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.Coverage;
import dev.steward.clickhouse.Session;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Saves the server's users, roles, grants, settings profiles, quotas and row policies. What it cannot read is no failure. */
final class AccountBackup {
    /** Stands for all accounts where a backup records that it could not see them. */
    static final ObjectId ALL = ObjectId.global(ObjectId.Group.ACCESS, "the users, roles and grants");

    /** The sentences on what is missing are stored without encryption, so they name no account. */
    record Saved(boolean sawAll, List<String> gaps) {}

    private AccountBackup() {}

    /** A backup without the objects of the whole server still has the row policies of its tables, which a restore checks. */
    static Saved save(BackupRequest request, Set<ObjectId> held, BackupWriter writer, Session session) {
        boolean encrypts = request.repository().encrypts();
        boolean wanted = request.selection().globals();
        var live = new LiveAccounts(
                encrypts ? session.preferring(Map.of("format_display_secrets_in_show_and_select", "1")) : session);
        Optional<Accounts> all = wanted ? live.all() : Optional.empty();
        Optional<Accounts> visible = all.or(live::rowPolicies);
        List<Account> saved = visible.orElse(Accounts.NONE).all().stream()
                .filter(account -> wanted || isOnAny(account.name(), held))
                .map(account -> encrypts ? account : Logins.withoutPasswords(account.withoutSecretSettings()))
                .toList();
        var statements = new LinkedHashMap<AccessEntity, String>();
        // A login from the configuration is never restored, so its password has no business here.
        saved.forEach(account -> statements.put(
                new AccessEntity(account.id(), account.name().fullName(), account.kind(), account.inConfiguration()),
                account.inConfiguration() ? account.text() : account.textWithLogin()));
        if (!statements.isEmpty()) {
            writer.add(statements, session.job());
        }
        var gaps = new ArrayList<String>();
        if (wanted && all.isEmpty()) {
            gaps.add("The backup holds no users, roles or grants" + (visible.isEmpty() ? ", and no row policies" : "")
                    + ", because this user may not read them. For those it needs: " + LiveAccounts.GRANT);
        }
        long locked = saved.stream()
                .filter(account -> !account.inConfiguration() && Logins.lacksPassword(account))
                .count();
        if (locked > 0) {
            gaps.add("The backup lacks the passwords of " + Amounts.count(locked, "user")
                    + ", who will need new ones after a restore. "
                    + (encrypts ? Coverage.HIDDEN_HASHES : "Only an encrypted backup holds their hashes."));
        }
        long twins = saved.stream()
                .filter(account -> account.kind() == Kind.USER
                        && visible.orElseThrow()
                                .has(AccountName.of(Kind.ROLE, account.name().name())))
                .count();
        if (twins > 0) {
            gaps.add("The backup lacks the grants of " + Amounts.count(twins, "user")
                    + " and of the roles of the same names, because the server does not tell them apart.");
        }
        return new Saved(all.isPresent(), gaps);
    }

    private static boolean isOnAny(AccountName policy, Set<ObjectId> held) {
        return held.contains(
                policy.table().isEmpty()
                        ? ObjectId.ofDatabase(policy.database())
                        : ObjectId.of(new TableName(policy.database(), policy.table())));
    }
}
