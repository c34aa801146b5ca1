package dev.steward.faults;

import java.util.List;

/** Where a restore or a repair takes the shop's rows from. */
enum Source {
    /** Steward's own backup, in S3. */
    OWN,
    /** ClickHouse's own backup, whose parts Steward relays. */
    NATIVE,
    /** The same backup, which the server restores. */
    SERVER,
    /** Steward's backup of both shards, in S3. */
    CLUSTER;

    private static final String PLACE = "Disk('backups','native')";

    static void backUp(Rig rig) {
        Shop.createOnBoth(rig);
        String options = " --database shop --rows --no-globals --name ";
        rig.steward("backup create " + rig.bucket + "/kept" + options + "b").succeeds();
        rig.steward("backup create " + rig.bucket + "/shards" + options + "b" + rig.wholeCluster())
                .succeeds();
        rig.run("BACKUP DATABASE shop TO " + PLACE);
    }

    /** As a command names it. */
    String backup(Rig rig) {
        return switch (this) {
            case OWN -> rig.bucket + "/kept b";
            case NATIVE -> rig.folder.resolve("first/backups") + " native";
            case SERVER -> PLACE;
            case CLUSTER -> rig.bucket + "/shards b";
        };
    }

    String restoring(Rig rig) {
        return (this == SERVER ? "server-side restore " : "restore ") + backup(rig) + scope(rig);
    }

    String scope(Rig rig) {
        return this == CLUSTER ? rig.wholeCluster() : "";
    }

    List<Node> nodes(Rig rig) {
        return this == CLUSTER ? rig.shards() : List.of(rig.first);
    }
}
