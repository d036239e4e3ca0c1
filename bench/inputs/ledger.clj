;; Applies seeded events to a ledger and summarises it. The last form is the job.
(defrecord Event [kind from to amount])

(defn events [seed]
  (->> (iterate #(mod (* % 48271) 2147483647) (inc seed))
       (partition 4)
       (map (fn [[kind from to amount]]
              (->Event ([:deposit :transfer :transfer] (mod kind 3)) (mod from 50) (mod to 50) (mod amount 1000))))))

(defmulti apply-event (fn [_ event] (:kind event)))

(defmethod apply-event :deposit [ledger {:keys [to amount]}]
  (update-in ledger [to :balance] (fnil + 0) amount))

(defmethod apply-event :transfer [ledger {:keys [from to amount]}]
  (-> ledger
      (update-in [from :balance] (fnil - 0) amount)
      (update-in [to :balance] (fnil + 0) amount)
      (update-in [to :payers] (fnil conj (sorted-set)) from)))

(fn [seed]
  (let [ledger (reduce apply-event {} (take 300 (events seed)))
        richest (take 10 (sort-by (fn [[id account]] [(- (:balance account)) id]) ledger))
        payers (frequencies (sequence (comp (mapcat :payers) (filter odd?)) (vals ledger)))]
    (long (hash [payers (pr-str richest)]))))
