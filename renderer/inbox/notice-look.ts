import {
  CircleCheck,
  CircleX,
  Clock,
  Hand,
  Info,
  Lightbulb,
  type LucideIcon,
  MessageCircleQuestion,
  MessageSquare,
  ShieldX,
  TriangleAlert,
} from 'lucide-react';
import type { NoticeKind, Outcome } from '../../src/core/notice-types';
import type { Tone } from '../components/status';

export const NOTICE_LOOK: Record<NoticeKind, { icon: LucideIcon; tone: Tone }> = {
  permission: { icon: Hand, tone: 'warning' },
  question: { icon: MessageCircleQuestion, tone: 'accent' },
  finished: { icon: CircleCheck, tone: 'success' },
  reply: { icon: MessageSquare, tone: 'neutral' },
  failed: { icon: CircleX, tone: 'danger' },
  idle: { icon: Clock, tone: 'neutral' },
  blocked: { icon: ShieldX, tone: 'danger' },
  offer: { icon: Lightbulb, tone: 'accent' },
  problem: { icon: TriangleAlert, tone: 'danger' },
  info: { icon: Info, tone: 'neutral' },
};

export const OUTCOME_TONES: Record<Outcome, Tone> = {
  allowed: 'success',
  always: 'success',
  answered: 'success',
  denied: 'danger',
  terminal: 'neutral',
};
