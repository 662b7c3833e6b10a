// Emphysema
// definition: Air spaces of the lung are enlarged for good, with their walls destroyed; air in the soft tissues does not count.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'emphysema'})
RETURN f.id AS finding
