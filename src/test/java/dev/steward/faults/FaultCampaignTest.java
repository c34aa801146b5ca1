package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Springs faults at the requests of each command, all of them in turn, in an order that the seed decides. {@code
 * -Dsteward.faults} says how many, and {@code -Dsteward.seed} and {@code -Dsteward.from} repeat a run or a part of it.
 * {@code -Dsteward.only} and {@code -Dsteward.kind} are patterns for the commands and the faults.
 */
class FaultCampaignTest {
    private static final int MOST_BREACHES = 25;
    private static final List<Fault> FAULTS = Stream.of(Fault.values())
            .filter(fault -> fault.name().matches(System.getProperty("steward.kind", ".*")))
            .toList();
    private static final List<Scenario.Remedy> REMEDIES = List.of(Scenario.Remedy.values());

    private static final List<Scenario> SCENARIOS = Stream.of(
                    List.of(
                            new BackingUp("backup to S3", true, false),
                            new BackingUp("backup to a folder", false, false),
                            new BackingUp("backup of a cluster", true, true),
                            new BackingUpOnServer(),
                            new SharingSlices(false, true),
                            new SharingSlices(false, false),
                            new SharingSlices(true, true),
                            new Restoring(Source.OWN, Restoring.DROPPED, false),
                            new Restoring(Source.OWN, Restoring.DEFINITION, false),
                            new Restoring(Source.NATIVE, Restoring.REPLACE, false),
                            new Restoring(Source.SERVER, Restoring.REPLACE, false),
                            new Restoring(Source.CLUSTER, Restoring.APPEND, false),
                            new RestoringDatabase(Source.OWN),
                            new RestoringDatabase(Source.SERVER),
                            new UndroppingDatabase(),
                            new Repairing(Source.NATIVE, Repairing.MISSING, false),
                            new Repairing(Source.OWN, Repairing.MASKED, false)),
                    undoable(false),
                    undoable(true),
                    SmallChange.ALL)
            .<Scenario>flatMap(List::stream)
            .toList();

    private record Point(Scenario scenario, int request) {}

    @TempDir
    Path folder;

    @Test
    @Timeout(value = 6, unit = TimeUnit.HOURS)
    void everyPromiseHoldsAfterEachFault() throws IOException {
        int wanted = Integer.getInteger("steward.faults", FAULTS.size());
        long seed = Long.getLong("steward.seed", 1);

        var sprung = new EnumMap<Fault, Integer>(Fault.class);
        var broken = new ArrayList<String>();
        try (var rig = new Rig(folder)) {
            Source.backUp(rig);
            List<Point> points = SCENARIOS.stream()
                    .filter(scenario -> scenario.name().matches(System.getProperty("steward.only", ".*")))
                    .flatMap(scenario -> pointsOf(scenario, rig))
                    .collect(Collectors.toCollection(ArrayList::new));
            // Not a shuffle: the number of requests varies a little, and one more would give the seed another order.
            points.sort(Comparator.comparingLong(point ->
                    new SplittableRandom(Objects.hash(seed, point.scenario().name(), point.request())).nextLong()));
            for (int round = Integer.getInteger("steward.from", 0), done = 0;
                    done < wanted && broken.size() < MOST_BREACHES;
                    round++) {
                Point point = points.get(round % points.size());
                // The second term gives a point another fault each time that it comes up.
                Fault fault = FAULTS.get((round % points.size() + 5 * (round / points.size())) % FAULTS.size());
                var trap = new Trap(fault, point.request(), seed + round);
                try {
                    play(point.scenario(), trap, rig);
                } catch (AssertionError | RuntimeException breach) {
                    broken.add("Round " + round + ", " + fault + " at request " + point.request() + " of "
                            + point.scenario().name() + ": " + breach.getMessage());
                    System.out.println(broken.get(broken.size() - 1));
                    rig.startAfresh();
                }
                int count = trap.hasSprung() ? 1 : 0;
                sprung.merge(fault, count, Integer::sum);
                done += count;
                assertThat(round - done)
                        .as("rounds in which no fault was sprung")
                        .isLessThan(Integer.getInteger("steward.from", 0) + wanted + 10);
            }
            System.out.println(sprung.values().stream().reduce(0, Integer::sum) + " faults at " + points.size()
                    + " requests, seed " + seed + ": " + sprung + "; " + broken.size() + " broke a promise");
        }
        assertThat(broken).isEmpty();
    }

    private static Stream<Point> pointsOf(Scenario scenario, Rig rig) {
        Trap counting = Trap.none();
        rig.beginRound();
        rig.steward(scenario.prepare(rig), counting).succeeds();
        scenario.check(rig, true);
        scenario.tidy(rig);
        return IntStream.range(0, counting.requests()).mapToObj(request -> new Point(scenario, request));
    }

    private static void play(Scenario scenario, Trap trap, Rig rig) {
        Scenario.Remedy remedy = REMEDIES.get(trap.random.nextInt(REMEDIES.size()));
        rig.beginRound();
        String command = scenario.prepare(rig);
        Rig.Outcome outcome = rig.steward(command, trap);
        try {
            scenario.check(rig, outcome.exitCode() == 0);
            if (outcome.exitCode() != 0) {
                scenario.recover(rig, command, remedy);
            }
            scenario.tidy(rig);
        } catch (AssertionError breach) {
            throw new AssertionError(
                    breach.getMessage() + "\nRecovery by " + remedy
                            + ". The command had ended with: "
                            + outcome.err()
                                    .lines()
                                    .filter(line -> line.matches("(Error|Refused|Cancelled|Details).*"))
                                    .toList(),
                    breach);
        }
    }

    private static List<Scenario> undoable(boolean undoing) {
        return List.of(
                new Restoring(Source.OWN, Restoring.REPLACE, undoing),
                new Restoring(Source.OWN, Restoring.PARTITION, undoing),
                new Restoring(Source.OWN, Restoring.APPEND, undoing),
                new Restoring(Source.CLUSTER, Restoring.REPLACE, undoing),
                new Repairing(Source.OWN, Repairing.MISSING, undoing),
                new Repairing(Source.OWN, Repairing.CHANGED, undoing),
                new Repairing(Source.OWN, Repairing.COLUMN, undoing),
                EditingStates.moving(undoing),
                EditingStates.importing(undoing),
                EditingStates.clearing(undoing));
    }
}
