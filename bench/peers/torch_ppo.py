"""Time PPO in eager PyTorch, with its CartPoles on the same device as its networks."""

import argparse
import sys

import torch
from torch import Tensor, nn

import cartpole
import harness

CLIP, VALUE_COEF, MAX_GRAD_NORM = 0.2, 0.5, 0.5


def mlp(hidden: int, outputs: int, head_gain: float) -> nn.Module:
    layers = [nn.Linear(4, hidden), nn.Linear(hidden, hidden), nn.Linear(hidden, outputs)]
    for layer, gain in zip(layers, [2**0.5, 2**0.5, head_gain]):
        nn.init.orthogonal_(layer.weight, gain)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(layers[0], nn.Tanh(), layers[1], nn.Tanh(), layers[2])


def starts(count: int) -> Tensor:
    return torch.empty(count, 4).uniform_(-cartpole.START, cartpole.START)


class Ppo:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.actor, self.critic = mlp(args.hidden, 2, 0.01), mlp(args.hidden, 1, 1.0)
        self.weights = [*self.actor.parameters(), *self.critic.parameters()]
        self.adam = torch.optim.Adam(self.weights, args.lr, eps=1e-5)
        self.obs, self.age = starts(args.envs), torch.zeros(args.envs)

    def log_prob(self, logits: Tensor, action: Tensor) -> Tensor:
        return logits.log_softmax(-1).gather(-1, action[:, None])[:, 0]

    @torch.no_grad()
    def collect(self) -> list[Tensor]:
        """Returns observations, actions, log probabilities, advantages and value targets."""
        args, samples, outcomes = self.args, [], []
        for _ in range(args.horizon):
            logits = self.actor(self.obs)
            action = (torch.rand(args.envs) < logits.softmax(-1)[:, 1]).long()
            last, terminated = cartpole.step(torch, self.obs, action)
            self.age += 1
            ended = terminated | (self.age >= cartpole.MAX_STEPS)
            samples.append((self.obs, action, self.log_prob(logits, action)))
            outcomes.append((last, ended, ended & ~terminated))
            self.obs = torch.where(ended[:, None], starts(args.envs), last)
            self.age *= ~ended

        obs, action, log_prob = map(torch.stack, zip(*samples))
        last, ended, cut_off = map(torch.stack, zip(*outcomes))
        value = self.critic(torch.cat([obs, self.obs[None]]))[..., 0]
        error = args.reward_scale + args.gamma * ~ended * value[1:] - value[:-1]
        error[cut_off] += args.gamma * self.critic(last[cut_off])[:, 0]
        advantage, kept = error.clone(), args.gamma * args.lam * ~ended
        for step in reversed(range(args.horizon - 1)):
            advantage[step] += kept[step] * advantage[step + 1]
        target = advantage + value[:-1]
        return [part.flatten(0, 1) for part in (obs, action, log_prob, advantage, target)]

    def descend(self, minibatch: list[Tensor]) -> None:
        obs, action, old_log_prob, advantage, target = minibatch
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        ratio = (self.log_prob(self.actor(obs), action) - old_log_prob).exp()
        surrogate = torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        loss = VALUE_COEF * (self.critic(obs)[:, 0] - target).square().mean() - surrogate.mean()
        self.adam.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.weights, MAX_GRAD_NORM)
        self.adam.step()

    def train(self) -> None:
        for _ in range(self.args.eval_every):
            rollout = self.collect()
            for _ in range(self.args.epochs):
                for rows in torch.randperm(len(rollout[0])).chunk(self.args.minibatches):
                    self.descend([part[rows] for part in rollout])
        if self.obs.is_cuda:
            torch.cuda.synchronize()

    @torch.no_grad()
    def greedy_return(self) -> float:
        obs, total = starts(harness.EVAL_EPISODES), torch.zeros(harness.EVAL_EPISODES)
        alive = torch.ones_like(total, dtype=torch.bool)
        for _ in range(cartpole.MAX_STEPS):
            obs, terminated = cartpole.step(torch, obs, self.actor(obs).argmax(-1))
            total += alive
            alive &= ~terminated
        return float(total.mean())


def main() -> None:
    args = harness.parse_args()
    if args.env != "CartPole-v1":
        sys.exit("This peer has only CartPole-v1.")
    has_gpu = torch.cuda.is_available()
    torch.set_default_device("cuda" if has_gpu else "cpu")
    torch.manual_seed(args.seed)
    ppo = Ppo(args)
    device = f"{torch.cuda.get_device_name() if has_gpu else 'cpu'} ({torch.__version__})"
    harness.measure("torch", args, ppo.train, ppo.greedy_return, compile_s=0.0, device=device)


if __name__ == "__main__":
    main()
