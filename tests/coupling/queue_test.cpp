/* Frame n shows the same speckle moved right by n (n + 1) / 2 pixels, so the pair that starts with
 * frame n has moved by n + 1, and any wrong pair by something else. */
#include "mote/queue.h"

#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <thread>

using testing::ElementsAre;
using testing::HasSubstr;

namespace
{

constexpr int SIDE = 96, MARGIN = 64, PITCH = SIDE + MARGIN;

class queue : public testing::Test
{
  protected:
    void SetUp() override
    {
        std::mt19937 random(1);
        for (int i = 0; i < PITCH * SIDE / 20; i++) {
            const size_t at = random() % (speckle.size() - PITCH - 1);
            speckle[at] = speckle[at + 1] = speckle[at + PITCH] = speckle[at + PITCH + 1] = 200;
        }
        mote_device_settings device = {};
        strcpy(device.device, "cpu");
        device.threads = 1;
        ASSERT_EQ(mote_piv_create(nullptr, &device, SIDE, SIDE, &piv, &error), MOTE_OK);
    }

    void TearDown() override
    {
        mote_queue_destroy(frames);
        mote_piv_destroy(piv);
    }

    void create(mote_pairing pairing, int capacity)
    {
        ASSERT_EQ(mote_queue_create(piv, pairing, capacity, &frames, &error), MOTE_OK);
    }

    mote_image frame(int n) const
    {
        return {SIDE, SIDE, MOTE_PIXEL_UINT8, PITCH, &speckle[MARGIN - n * (n + 1) / 2]};
    }

    mote_status push(int n, mote_if_full if_full = MOTE_DROP_IF_FULL)
    {
        const mote_image image = frame(n);
        return mote_queue_push(frames, &image, n, if_full, nullptr);
    }

    /* The steps of the pairs that are taken. */
    std::vector<size_t> take_all(bool waits = false)
    {
        std::vector<size_t> steps;
        mote_queued_pair pair;
        while (mote_queue_take(frames, waits, &pair, &error) == MOTE_OK && pair.vectors) {
            const int *points = pair.vectors->points;
            const auto *velocity =
                static_cast<const float *>(mote_dataset_find(pair.vectors, "velocity")->values);
            const float *middle = velocity + 3 * (points[1] / 2 * points[0] + points[0] / 2);
            EXPECT_NEAR(middle[0], pair.time + 1, 0.1);
            EXPECT_NEAR(middle[1], 0, 0.1);
            steps.push_back(pair.step);
        }
        return steps;
    }

    std::vector<uint8_t> speckle = std::vector<uint8_t>(size_t{PITCH} * SIDE);
    mote_piv *piv = nullptr;
    mote_queue *frames = nullptr;
    mote_error error = {};
};

TEST_F(queue, drops_whole_pairs_and_counts_them)
{
    create(MOTE_PAIRING_PAIRS, 2);
    for (int n = 0; n < 7; n++)
        ASSERT_EQ(push(n), MOTE_OK);
    EXPECT_THAT(take_all(), ElementsAre(0, 1));
    ASSERT_EQ(push(7), MOTE_OK);
    EXPECT_THAT(take_all(), ElementsAre(3));
    const mote_queue_counts counts = mote_queue_count(frames);
    EXPECT_THAT((std::vector{counts.frames, counts.held, counts.taken, counts.dropped}),
                ElementsAre(8, 0, 3, 1));
}

TEST_F(queue, a_sequence_goes_on_after_a_drop)
{
    create(MOTE_PAIRING_SEQUENCE, 1);
    for (int n = 0; n < 4; n++)
        ASSERT_EQ(push(n), MOTE_OK);
    EXPECT_THAT(take_all(), ElementsAre(0));
    ASSERT_EQ(push(4), MOTE_OK);
    EXPECT_THAT(take_all(), ElementsAre(3));
    EXPECT_EQ(mote_queue_count(frames).dropped, 2U);
}

TEST_F(queue, lost_and_refused_frames_cost_their_pairs)
{
    create(MOTE_PAIRING_SEQUENCE, 8);
    mote_image small = frame(5);
    small.width--;
    for (int n = 0; n < 8; n++)
        if (n == 2)
            EXPECT_EQ(mote_queue_push(frames, nullptr, n, MOTE_DROP_IF_FULL, &error), MOTE_OK);
        else if (n == 5)
            EXPECT_EQ(mote_queue_push(frames, &small, n, MOTE_DROP_IF_FULL, &error),
                      MOTE_BAD_INPUT);
        else
            EXPECT_EQ(push(n), MOTE_OK);
    EXPECT_THAT(error.message, HasSubstr("95x96"));
    EXPECT_THAT(take_all(), ElementsAre(0, 3, 6));
    EXPECT_EQ(mote_queue_count(frames).dropped, 4U);
}

TEST_F(queue, a_camera_that_waits_loses_nothing)
{
    create(MOTE_PAIRING_SEQUENCE, 1);
    std::thread camera([&] {
        for (int n = 0; n < 8; n++)
            EXPECT_EQ(push(n, MOTE_WAIT_IF_FULL), MOTE_OK);
        mote_queue_end(frames);
    });
    EXPECT_THAT(take_all(true), ElementsAre(0, 1, 2, 3, 4, 5, 6));
    camera.join();
    EXPECT_EQ(mote_queue_count(frames).dropped, 0U);
}

TEST_F(queue, the_end_releases_a_camera_that_waits)
{
    create(MOTE_PAIRING_SEQUENCE, 1);
    ASSERT_EQ(push(0), MOTE_OK);
    ASSERT_EQ(push(1), MOTE_OK);
    std::thread camera([&] { EXPECT_EQ(push(2, MOTE_WAIT_IF_FULL), MOTE_CANCELLED); });
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    mote_queue_end(frames);
    camera.join();
    EXPECT_THAT(take_all(true), ElementsAre(0));
}

TEST_F(queue, copies_deep_frames_that_lie_bottom_up)
{
    create(MOTE_PAIRING_PAIRS, 1);
    std::vector<uint16_t> buffer(size_t{SIDE} * SIDE);
    for (int n = 0; n < 2; n++) {
        const auto *pixels = static_cast<const uint8_t *>(frame(n).pixels);
        for (int i = 0; i < SIDE * SIDE; i++)
            buffer[(SIDE - 1 - i / SIDE) * SIDE + i % SIDE] =
                16 * pixels[i / SIDE * PITCH + i % SIDE];
        const mote_image image = {SIDE, SIDE, MOTE_PIXEL_UINT16, -2 * SIDE,
                                  &buffer[size_t{SIDE - 1} * SIDE]};
        ASSERT_EQ(mote_queue_push(frames, &image, n, MOTE_WAIT_IF_FULL, &error), MOTE_OK);
    }
    std::fill(buffer.begin(), buffer.end(), 0);
    EXPECT_THAT(take_all(), ElementsAre(0));
}

} // namespace
