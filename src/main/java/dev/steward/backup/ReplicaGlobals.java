package dev.steward.backup;

import dev.steward.access.AccountName;
import dev.steward.access.Accounts;
import dev.steward.access.LiveAccounts;
import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveGlobals;
import dev.steward.schema.ObjectId;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The functions, named collections, workloads and accounts of one replica. ClickHouse replicates them only if it is configured to. */
record ReplicaGlobals(Map<ObjectId, Definition> objects, Map<AccountName, String> accounts) {
    static ReplicaGlobals on(Session replica) {
        var objects = new TreeMap<ObjectId, Definition>();
        LiveGlobals.GROUPS.forEach(group -> objects.putAll(new LiveGlobals(replica).read(group, unseen -> {})));
        var accounts = new HashMap<AccountName, String>();
        new LiveAccounts(replica)
                .all().orElse(Accounts.NONE).all().stream()
                        .filter(account -> !account.inConfiguration())
                        .forEach(account -> accounts.putIfAbsent(account.name(), account.text()));
        return new ReplicaGlobals(objects, accounts);
    }

    /** The sentences are stored without encryption, so they name no account. */
    List<String> differencesTo(ReplicaGlobals other, String node) {
        List<ObjectId> unlike = differing(objects, other.objects);
        int unlikeAccounts = differing(accounts, other.accounts).size();
        var sentences = new ArrayList<String>();
        if (!unlike.isEmpty()) {
            sentences.add(
                    "These objects are not the same on " + node + " as in the backup: " + Amounts.some(unlike) + ".");
        }
        if (unlikeAccounts > 0) {
            sentences.add("The backup and " + node + " differ in " + Amounts.count(unlikeAccounts, "account")
                    + ". To see which, connect to that replica and compare its accounts with the backup.");
        }
        return sentences;
    }

    private static <K> List<K> differing(Map<K, ?> some, Map<K, ?> others) {
        return Stream.concat(some.keySet().stream(), others.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(some.get(key), others.get(key)))
                .toList();
    }
}
