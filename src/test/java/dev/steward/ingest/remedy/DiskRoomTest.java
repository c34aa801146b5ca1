package dev.steward.ingest.remedy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.Refusal;
import org.junit.jupiter.api.Test;

class DiskRoomTest {

    @Test
    void aMergeNeedsTwiceItsLargestPartition() {
        assertThatThrownBy(() -> new FreeSpace(1999).noteOn(1000, 1000))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("takes 2.0 kB of free disk");
        assertThat(new FreeSpace(2000).noteOn(5000, 1000).text())
                .contains("may be no room to merge the later partitions");
        assertThat(new FreeSpace(7000).noteOn(5000, 1000).isWarning()).isFalse();
    }
}
