package io.jlnet.o2ib.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.o2ib.internal.wire.Layout;
import java.util.ArrayDeque;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageSpaceTest {
    private static final int START = 8192;

    private record Message(int offset, int size) {}

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 18})
    void alwaysOffersRoomForTheLargestMessageClearOfThoseUnderWay(int buffers) {
        Random random = new Random(buffers);
        MessageSpace space = new MessageSpace(START, buffers);
        ArrayDeque<Message> underWay = new ArrayDeque<>();
        for (int i = 0; i < 5000; i++) {
            if (!underWay.isEmpty() && (!space.hasRoom() || random.nextInt(4) == 0)) {
                underWay.remove();
                space.freeOldest();
                continue;
            }
            int at = space.offset();
            assertThat(at).isBetween(START, START + (buffers - 1) * Layout.MAX_MESSAGE);
            assertThat(underWay).noneMatch(old -> old.offset < at + Layout.MAX_MESSAGE && at < old.offset + old.size);
            int size = random.nextInt(4) == 0 ? 1 + random.nextInt(Layout.MAX_MESSAGE) : Layout.MAX_MESSAGE;
            underWay.add(new Message(at, size));
            space.take(size);
        }
    }
}
