package dev.steward.restore.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.sql.TableName;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamNamesTest {
    @ParameterizedTest
    @CsvSource({
        "orders, orders, true",
        "public-orders, orders, true",
        "public-orders, public_orders, true",
        "erp.dbo.GeneralLedger, general_ledger, true",
        "shop_orders, orders, true",
        "back_orders, orders, false",
        "orders-archive, orders, false",
        "order_items, orders, false"
    })
    void aStreamMatchesTheTableThatALoaderWouldNameAfterIt(String stream, String table, boolean matches) {
        assertThat(new StreamNames(List.of(new TableName("shop", table))).match(stream))
                .isEqualTo(matches);
    }
}
