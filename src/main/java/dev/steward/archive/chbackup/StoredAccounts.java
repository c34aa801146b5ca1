package dev.steward.archive.chbackup;

import dev.steward.archive.AccessEntity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code access.json}. The accounts are not where ch-backup keeps its own, because it would put them in the place of all
 * accounts of a server, and they may lack their passwords.
 */
record StoredAccounts(int format, List<StoredAccount> accounts) {
    record StoredAccount(
            String uuid, String name, AccessEntity.Kind kind, boolean inConfiguration, String statements) {}

    static StoredAccounts of(Map<AccessEntity, String> statements) {
        var accounts = new ArrayList<StoredAccount>();
        statements.forEach((entity, text) -> accounts.add(
                new StoredAccount(entity.uuid(), entity.name(), entity.kind(), entity.inConfiguration(), text)));
        return new StoredAccounts(StewardFiles.FORMAT, accounts);
    }

    Map<AccessEntity, String> toStatements() {
        var statements = new LinkedHashMap<AccessEntity, String>();
        accounts.forEach(account -> statements.put(
                new AccessEntity(account.uuid, account.name, account.kind, account.inConfiguration),
                account.statements));
        return statements;
    }
}
