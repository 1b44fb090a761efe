package io.jlnet.internal.runtime.collections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinkedQueueTest {
    private static final class Item extends Linked<Item> {}

    @Test
    void behavesAsAListAndKeepsEachItemInOneQueue() {
        Random random = new Random(1);
        List<Item> items = Stream.generate(Item::new).limit(12).toList();
        List<LinkedQueue<Item>> queues = List.of(new LinkedQueue<>(), new LinkedQueue<>());
        List<ArrayDeque<Item>> models = List.of(new ArrayDeque<>(), new ArrayDeque<>());
        for (int i = 0; i < 3000; i++) {
            int which = random.nextInt(2);
            LinkedQueue<Item> queue = queues.get(which);
            ArrayDeque<Item> model = models.get(which);
            Item item = items.get(random.nextInt(items.size()));
            int choice = random.nextInt(7);
            if (choice == 0) {
                assertThat(queue.poll()).isSameAs(model.poll());
            } else if (choice == 1) {
                assertThat(queue.remove(item)).isEqualTo(model.remove(item));
            } else if (choice == 2) {
                assertThat(LinkedQueue.unlink(item))
                        .isEqualTo(models.get(0).remove(item) || models.get(1).remove(item));
            } else if (item.isQueued()) {
                assertThatThrownBy(() -> queue.add(item)).isInstanceOf(IllegalStateException.class);
            } else if (choice == 3) {
                queue.addFirst(item);
                model.addFirst(item);
            } else {
                queue.add(item);
                model.add(item);
            }
            assertThat(Stream.iterate(queue.peek(), Objects::nonNull, Item::next)
                            .limit(20)
                            .toList())
                    .isEqualTo(List.copyOf(model));
            assertThat(queue.size()).isEqualTo(model.size());
        }
    }
}
