"""Random choices that remember which features they picked, for the coverage report."""

import random


class Chooser(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.offered = set()
        self.used = set()

    def option(self, topic, *names):
        """One of the names. Repeat a name to make it more likely."""
        self.offered.update(f"{topic}: {name}" for name in names)
        name = self.choice(names)
        self.used.add(f"{topic}: {name}")
        return name

    def wants(self, feature, probability):
        self.offered.add(feature)
        is_wanted = self.random() < probability
        if is_wanted:
            self.used.add(feature)
        return is_wanted

    def numbers(self, count, low, high):
        return [self.uniform(low, high) for _ in range(count)]

    def near(self, centre, reach):
        return [x + self.uniform(-reach, reach) for x in centre]

    def direction(self):
        vector = [self.gauss(0, 1) for _ in range(3)]
        length = sum(x * x for x in vector) ** 0.5
        return [x / length for x in vector]

    def grid(self, low, high, most):
        """The edges of up to `most` uneven bins."""
        count = self.randint(1, most)
        steps = [i + self.uniform(-0.3, 0.3) for i in range(1, count)]
        return [low, *(low + (high - low) * step / count for step in steps), high]

    def some(self, items, most):
        return self.sample(items, self.randint(1, min(most, len(items))))
