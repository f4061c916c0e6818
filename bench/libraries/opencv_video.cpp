// The video jobs as OpenCV calls, into buffers that are made once.
#include "libraries/streaming.hpp"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <map>

namespace {

constexpr double threshold = 25;
constexpr int grid_pixels = 120;

struct Video {
    using Work = void (*)(Video &, const cv::Mat &frame, void *out);

    Work work;
    cv::Size size;
    bool uses_ipp, counts; // counts a mask's pixels with countNonZero, and otherwise with sum
    cv::Mat previous, background, first, second;
    cv::Mat small = cv::getStructuringElement(cv::MORPH_RECT, {3, 3});
    cv::Mat large = cv::getStructuringElement(cv::MORPH_RECT, {5, 5});

    float share_of(const cv::Mat &mask) const {
        const double count = counts ? cv::countNonZero(mask) : cv::sum(mask)[0];
        return static_cast<float>(count / static_cast<double>(mask.total()));
    }

    // Leaves a mask of 0 and 1 in `first`.
    void mark_changes(const cv::Mat &frame, const cv::Mat &from) {
        cv::absdiff(frame, from, first);
        cv::threshold(first, first, threshold, 1, cv::THRESH_BINARY);
    }
};

void motion_energy(Video &v, const cv::Mat &frame, void *out) {
    const double sum = cv::norm(frame, v.previous, cv::NORM_L1);
    *static_cast<float *>(out) = static_cast<float>(sum / static_cast<double>(frame.total()));
    frame.copyTo(v.previous);
}

void motion_grid(Video &v, const cv::Mat &frame, void *out) {
    cv::accumulateWeighted(frame, v.background, 0.05);
    v.background.convertTo(v.second, CV_8U);
    v.mark_changes(frame, v.second);
    cv::erode(v.first, v.second, v.small);
    cv::dilate(v.second, v.first, v.small);
    auto *shares = static_cast<float *>(out);
    for (int y = 0; y + grid_pixels <= frame.rows; y += grid_pixels)
        for (int x = 0; x + grid_pixels <= frame.cols; x += grid_pixels)
            *shares++ = v.share_of(v.first({x, y, grid_pixels, grid_pixels}));
}

void changed_share(Video &v, const cv::Mat &frame, void *out) {
    v.mark_changes(frame, v.previous);
    *static_cast<float *>(out) = v.share_of(v.first);
    frame.copyTo(v.previous);
}

void closed_share(Video &v, const cv::Mat &frame, void *out) {
    v.mark_changes(frame, v.previous);
    cv::dilate(v.first, v.second, v.large);
    cv::erode(v.second, v.first, v.large);
    *static_cast<float *>(out) = v.share_of(v.first);
    frame.copyTo(v.previous);
}

void edge_mask(Video &v, const cv::Mat &frame, void *out) {
    cv::Mat mask(v.size, CV_8U, out);
    cv::dilate(frame, v.first, v.small);
    cv::erode(frame, v.second, v.small);
    cv::subtract(v.first, v.second, v.first);
    cv::threshold(v.first, mask, threshold, 255, cv::THRESH_BINARY);
}

size_t push(void *state, const void *in, void *out) {
    Video &v = *static_cast<Video *>(state);
    cv::ipp::setUseIPP(v.uses_ipp);
    v.work(v, cv::Mat(v.size, CV_8U, const_cast<void *>(in)), out);
    return 1;
}

bool create(const job *j, int way, contender *made) {
    static const std::map<std::string, Video::Work> works = {{"motion-energy", motion_energy},
                                                             {"motion-grid", motion_grid},
                                                             {"changed-share", changed_share},
                                                             {"closed-share", closed_share},
                                                             {"edge-mask", edge_mask}};
    const cv::Size size(static_cast<int>(j->axes[2].size), static_cast<int>(j->axes[1].size));
    const Video::Work work = works.at(j->name);
    const bool counts = way / 2 != 0;
    if (counts && (work == motion_energy || work == edge_mask)) return false;
    cv::setNumThreads(0);
    auto *video = new Video{work,
                            size,
                            way % 2 != 0,
                            counts,
                            cv::Mat::zeros(size, CV_8U),
                            cv::Mat::zeros(size, CV_32F),
                            cv::Mat(size, CV_8U),
                            cv::Mat(size, CV_8U)};
    *made = {video, push, [](void *state) { delete static_cast<Video *>(state); }, 1, ""};
    append(made->method, sizeof made->method, "%s IPP%s", video->uses_ipp ? "with" : "without",
           counts ? ", countNonZero" : "");
    return true;
}

} // namespace

const peer opencv_video_peer = {"OpenCV", 4, create};
