/* A limiter that looks 5 ms ahead and holds for 50 ms, with one gain for all channels.
 * A NaN or an infinity becomes 0. The planner derives the delay that the sound needs. */
#ifndef LIMITER_CHAIN_H
#define LIMITER_CHAIN_H

static const char limiter_chain[] =
    "param ceiling=0.5\n"
    "finite = abs | lt inf\n"
    "sound = where finite else=0\n"
    "need = sound | abs | max k=1,all | clamp min=ceiling | pow p=-1 | mul ceiling\n"
    "ahead = need | pad after=5ms mode=edge | min k=5ms\n"
    "gain = ahead | min k=50ms pad=causal | avg k=5ms pad=causal\n"
    "sound | mul gain";

#endif
