package io.jlnet.internal.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private final Admission admission = new Admission(1, "the shop");
    private final AtomicInteger woken = new AtomicInteger();

    @Test
    void aWaiterIsWokenOnceWhenThereIsRoom() {
        admission.whenRoom(woken::incrementAndGet);
        assertThat(woken).hasValue(1);
        assertThat(admission.tryEnter()).isTrue();
        assertThat(admission.tryEnter()).isFalse();
        admission.whenRoom(woken::incrementAndGet);
        assertThat(woken).hasValue(1);
        admission.leave();
        assertThat(woken).hasValue(2);
        assertThat(admission.tryEnter()).isTrue();
        admission.leave();
        assertThat(woken).hasValue(2);
    }

    @Test
    void closingWakesWaitersAndKeepsCounting() {
        admission.tryEnter();
        admission.whenRoom(woken::incrementAndGet);
        admission.close();
        admission.whenRoom(woken::incrementAndGet);
        assertThat(woken).hasValue(2);
        assertThat(admission.active()).isEqualTo(1);
        admission.leave();
        assertThat(admission.active()).isZero();
        assertThatThrownBy(admission::tryEnter).hasMessageContainingAll("the shop", "closed");
    }
}
