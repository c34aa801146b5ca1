package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.ingest.access.AccountPurpose;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Fx;
import dev.steward.testing.TestServers;
import dev.steward.ui.ingest.AccountViewModel;
import dev.steward.ui.ingest.CdcRow;
import dev.steward.ui.ingest.IngestViewModel;
import dev.steward.ui.plan.PlanViewModel;
import dev.steward.ui.screen.ScreenContext;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class IngestViewModelTest extends ViewModelCase {

    @Test
    void checksRunAFewAtATimeAndStopWithoutAFailure() throws IOException {
        String db = scratch.database();
        for (String table : List.of("a", "b", "c", "d")) {
            scratch.runIn(
                    db,
                    "CREATE TABLE $db." + table + " (id UInt8, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY id");
        }
        try (var proxy = new FaultyProxy(TestServers.main())) {
            ScreenContext context = context(proxy.settings(), Server.Access.READ_ONLY);
            IngestViewModel model = Fx.get(() -> new IngestViewModel(reviews(context)));
            Supplier<List<CdcRow>> rows = () -> Fx.get(model.rows().rows()::getValue);
            Fx.run(() -> {
                model.filterProperty().set(db + ".");
                model.refresh();
            });
            Fx.loaded(model.checks().tables());

            assertThat(proxy.count("_steward_")).isZero();

            Fx.run(model::checkListed);
            Fx.waitUntil(() -> !model.checks().busy().getValue());
            assertThat(rows.get())
                    .filteredOn(row -> row.outcome().health() != null)
                    .hasSize(4);

            scratch.runIn(
                    db,
                    "DROP TABLE $db.a SYNC",
                    "CREATE TABLE $db.a (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id");
            proxy.hold("_steward_winner");
            Fx.run(model::checkListed);
            assertThat(rows.get())
                    .filteredOn(row -> row.phase() == CdcRow.Phase.RUNNING)
                    .hasSize(ScanLimits.TABLES_AT_ONCE);
            Fx.run(model::cancelAll);
            proxy.release();
            Fx.waitUntil(() -> !model.checks().busy().getValue());
            Fx.loaded(model.checks().tables());

            assertThat(rows.get()).allMatch(row -> row.outcome().failure() == null);
            assertThat(rows.get().get(0).outcome().health())
                    .as("the figures of a replaced table")
                    .isNull();
            assertThat(rows.get().get(3).outcome().health()).isNotNull();
        }
    }

    @Test
    void theFormTakesOddNamesAndGivesEachPurposeAPasswordOfItsOwn() {
        ScreenContext context = context();
        Fx.run(() -> {
            AccountViewModel form = new IngestViewModel(reviews(context)).account();
            form.input(AccountViewModel.Input.DATABASES).set("my-db");
            form.addDatabase("a, `b`");
            String password = form.input(AccountViewModel.Input.PASSWORD).get();
            assertThat(form.script().getValue()).contains("ON `my-db`.*", "ON `a, \\`b\\``.*", password);

            form.purposeProperty().set(AccountPurpose.Purpose.MELTANO);
            assertThat(form.script().getValue())
                    .contains("meltano_user", tables.schema())
                    .doesNotContain(password);
            assertThat(form.toolForm().getValue()).isNull();

            form.input(AccountViewModel.Input.DATABASES).set("`open");
            assertThat(form.mistakeProperty().get()).hasMessageContaining("not closed");
        });
    }

    @Test
    void aMergeIsPlannedFromAFreshCountAndNotFromTheLastCheck() {
        String db = scratch.database();
        String twice = "INSERT INTO $db.t SETTINGS optimize_on_insert = 0 VALUES (1), (1)";
        scratch.runIn(
                db,
                "CREATE TABLE $db.t (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1",
                twice);
        ScreenContext context = context();
        IngestViewModel model = Fx.get(() -> new IngestViewModel(reviews(context)));
        Fx.run(() -> {
            model.filterProperty().set(db + ".");
            model.refresh();
        });
        Fx.loaded(model.checks().tables());
        Fx.run(model::checkListed);
        Fx.waitUntil(() -> model.health().mergeable().getValue());

        scratch.runIn(db, twice);
        Fx.run(model.health()::merge);
        PlanViewModel review = dialog(PlanViewModel.class);
        Fx.loaded(review.plan());

        assertThat(Fx.get(review.plan()::get).orElseThrow().script()).contains("3 duplicates in 4 rows");
    }
}
